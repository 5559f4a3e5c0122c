"""Decryption failure rates: the chance for one honest ciphertext, averaged over keys."""
