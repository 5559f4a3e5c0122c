# For a copy of this folder alone. The whole repository has a module.yml of its own.
name: pqkem
build:
  cmake: zephyr
  kconfig: Kconfig
