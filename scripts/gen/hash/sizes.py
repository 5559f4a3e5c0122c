"""The bytes that AES and SHA-2 take from the work area, for each kind of build.

tests/hash/test_aes.c and test_sha2.c compare them with what the C code takes.
"""

# Held from pqkem_aes_secret_key or pqkem_aes_public_key until the release.
AES_SECRET = {"portable": 488, "m4": 488, "vector": 576}
AES_PUBLIC = {"portable": 248, "m4": 248, "vector": 576}
# Borrowed for the length of one call.
SHA256 = {"portable": 352, "m4": 352, "vector": 384}
SHA512 = {"portable": 832, "m4": 832, "vector": 832}
