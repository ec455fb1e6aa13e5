/* Preloaded into a server, this adds to its wall clock the microseconds that the file named by
 * IDGEN_CLOCK_OFFSET holds. Reading the clock allocates nothing, so a signal handler may. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static const volatile int64_t* offset;
static int (*real_clock_gettime)(clockid_t, struct timespec*);

/* Another library's constructor may ask for the time before this one has run. */
__attribute__((constructor)) static void start(void) {
  if (offset) return;
  int file = open(getenv("IDGEN_CLOCK_OFFSET"), O_RDONLY);
  offset = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, file, 0);
  if (offset == MAP_FAILED) abort();
  close(file);
  real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
}

int clock_gettime(clockid_t clock, struct timespec* now) {
  start();
  int result = real_clock_gettime(clock, now);
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
    int64_t nanoseconds = now->tv_sec * INT64_C(1000000000) + now->tv_nsec + *offset * 1000;
    *now = (struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000};
  }
  return result;
}

int gettimeofday(struct timeval* restrict now, void* restrict zone) {
  (void)zone;
  struct timespec exact;
  int result = clock_gettime(CLOCK_REALTIME, &exact);
  TIMESPEC_TO_TIMEVAL(now, &exact);
  return result;
}

/* The real one lags too, by a tick of the kernel's. */
time_t time(time_t* copy) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  --now.tv_sec;
  if (copy) *copy = now.tv_sec;
  return now.tv_sec;
}
