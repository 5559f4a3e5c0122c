common:
  tags: pqkem
  min_ram: 64
  timeout: 300
  integration_platforms:
    - mps2/an386
tests:
  pqkem.default:
    integration_platforms:
      - mps2/an383
      - mps2/an385
      - mps2/an521/cpu0
      - native_sim/native/64
      - qemu_riscv32
  pqkem.fpu:
    filter: CONFIG_CPU_HAS_FPU and CONFIG_CPU_CORTEX_M
    extra_configs:
      - CONFIG_FPU=y
      - CONFIG_SPEED_OPTIMIZATIONS=y
  pqkem.portable:
    extra_configs:
      - CONFIG_PQKEM_BACKEND_PORTABLE=y
      - CONFIG_EXPECTED_BACKEND="portable"
      - CONFIG_PQKEM_PREPARED=n
  pqkem.families:
    min_ram: 128
    extra_configs:
      - CONFIG_PQKEM_ML_KEM_1024=y
      - CONFIG_PQKEM_KYBER_768_90S=y
      - CONFIG_PQKEM_SABER=y
      - CONFIG_PQKEM_CTRU_768=y
      - CONFIG_PQKEM_SNTRUP761=y
