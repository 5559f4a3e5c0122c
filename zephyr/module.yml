name: pqkem
build:
  cmake: modules/pqkem/zephyr
  kconfig: modules/pqkem/Kconfig
samples:
  - modules/pqkem/samples
tests:
  - modules/pqkem/tests/zephyr
