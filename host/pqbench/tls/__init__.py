"""TLS handshakes: their set-up, the relay to the firmware and the benchmarks."""
