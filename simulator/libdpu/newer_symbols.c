// glibc 2.34 gave these functions new versions, which an older one lacks. Linking against this in place of
// libpthread.so.0 or libdl.so.2 leaves the imports without a version. It never runs.

void pthread_create(void) {}
void pthread_detach(void) {}
void dlopen(void) {}
void dlsym(void) {}
void dlerror(void) {}
void __libc_start_main(void) {} // NOLINT(bugprone-reserved-identifier)
