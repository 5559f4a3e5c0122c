sample:
  name: pqkem minimal
  description: One ML-KEM-768 key exchange
common:
  tags: pqkem
  harness: console
  harness_config:
    type: one_line
    regex:
      - "ml-kem-768 on .*: both sides have the same secret"
tests:
  sample.pqkem.minimal:
    platform_allow:
      - stm32f4_disco
      - nucleo_f429zi
  sample.pqkem.minimal.emulated:
    platform_allow:
      - mps2/an385
    extra_configs:
      - CONFIG_TEST_RANDOM_GENERATOR=y
      - CONFIG_PQKEM_ALLOW_TEST_RANDOM=y
