/* Link with --wrap=getauxval: a CPU with no extension, which QEMU has no model of. */
unsigned long __wrap_getauxval(unsigned long type)
{
    (void)type;
    return 0;
}
