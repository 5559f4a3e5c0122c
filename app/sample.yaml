sample:
  name: pqkem benchmark firmware
common:
  tags: pqkem
  build_only: true
  platform_allow:
    - stm32f4_disco
    - nucleo_f429zi
tests:
  app.pqkem.24mhz: {}
  app.pqkem.168mhz:
    extra_args: BENCH_CLOCK_MHZ=168
