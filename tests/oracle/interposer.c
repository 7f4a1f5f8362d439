/* An LD_PRELOAD interposer for an unmodified Node.js. It controls the two sources of nondeterminism in the output
 * order: the event loop's clock and the completion order of the thread pool. Linux and glibc only.
 *
 * The main thread reads a virtual clock, which advances only when
 *   - a poll with no request in flight skips to its deadline,
 *   - the program busy-waits on the clock, or runs many consecutive non-blocking polls,
 *   - the first write to stdout adds LOOPDSL_FIRST_PRINT_MS,
 *   - LOOPDSL_SLIPS="index:ms,..." adds `ms` at the event loop's clock read number `index`.
 * Of these, only the last counts as slip.
 *
 * Each file request blocks before its first system call, and each poll releases some blocked requests: all of them
 * in submission order if LOOPDSL_SEED is 0, otherwise a random subset in a random order. A poll may also sleep while
 * requests are blocked, for at most LOOPDSL_IO_DELAY_MS in total, which counts as slip.
 *
 * LOOPDSL_SCHEDULE replaces those choices with a schedule from `loopdsl predict --schedules`. It is a list of
 * integers that encodes one entry for the time before the first poll, then one for each poll:
 *   - 1 if the poll sleeps, otherwise 0;
 *   - the number of requests that complete, then the index of each among the blocked requests;
 *   - the number of slips, then the clock read index and the duration of each;
 *   - the number of clock reads after which a busy-wait sees Date.now() 1 ms ahead of the loop's clock, or -1.
 * The schedule starts when the program reads `process.ppid`, so that it excludes Node's start-up. After the last
 * entry, the run follows the baseline schedule.
 *
 * At exit, the loop's clock read count and the total slip in ms are written to the file LOOPDSL_REPORT. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* Evaluates to libc's definition of the interposed function `name`. */
#define REAL_FUNCTION(name)                     \
  ({                                            \
    static void *cached_address;                \
    if (!cached_address) {                      \
      cached_address = dlsym(RTLD_NEXT, #name); \
    }                                           \
    (__typeof__(&name))cached_address;          \
  })

enum {
  MAX_SLIPS = 64,
  MAX_BLOCKED_REQUESTS = 128,
  /* More consecutive reads of one clock than this are a busy-wait. */
  BUSY_WAIT_READ_THRESHOLD = 5000,
  BUSY_WAIT_READS_PER_MS = 100,
  NON_BLOCKING_POLLS_PER_MS = 500,
  NO_SKEW = -1,
};

/* Advances the clock by `duration_ms` at the event loop's clock read number `clock_read_index`. */
struct slip {
  long clock_read_index;
  long duration_ms;
};

/* One entry of LOOPDSL_SCHEDULE. */
struct schedule_entry {
  bool is_sleep_pending;
  long completion_count;
  long completion_indices[MAX_BLOCKED_REQUESTS];
  long slip_count;
  struct slip slips[MAX_SLIPS];
  long skew_clock_read_index;
};

static pthread_t main_thread;
static bool is_initialized;

/* The virtual clock. */
static time_t monotonic_origin_seconds;
static time_t realtime_origin_seconds;
static long virtual_time_ms;
static long realtime_skew_ms;
static long total_slip_ms;
static long pending_first_print_ms;
static long loop_clock_read_count;
static long non_blocking_poll_count;
/* Counted per clock, so that V8's monotonic reads after a busy-wait on Date.now() do not extend that busy-wait. */
static long consecutive_monotonic_read_count;
static long consecutive_realtime_read_count;

/* The choices from LOOPDSL_SLIPS, LOOPDSL_SEED and LOOPDSL_IO_DELAY_MS. */
static struct slip configured_slips[MAX_SLIPS];
static int configured_slip_count;
static unsigned random_state;
static bool is_randomized;
static int release_probability_percent = 100;
static long remaining_io_delay_ms;

/* The blocked requests, in submission order. Each worker thread waits on its own semaphore. */
static pthread_mutex_t blocked_requests_mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t *blocked_requests[MAX_BLOCKED_REQUESTS];
static int blocked_request_count;
static bool is_exiting;

/* LOOPDSL_SCHEDULE. `schedule_cursor` points to its unparsed suffix, and is NULL before its start and after its end. */
static const char *schedule_text;
static const char *schedule_cursor;
static struct schedule_entry current_entry = {.skew_clock_read_index = NO_SKEW};
static long entry_clock_read_count;
static long clock_reads_since_poll;

/* Both return false before `initialize_interposer` has run. */
static bool is_main_thread(void) {
  return is_initialized && pthread_equal(pthread_self(), main_thread);
}

static bool is_worker_thread(void) {
  return is_initialized && !is_main_thread();
}

/* ---- Initialization and exit ---- */

/* Returns the value of the environment variable `name`, or 0 if it is unset. */
static long get_environment_number(const char *name) {
  const char *value = getenv(name);
  return value ? atol(value) : 0;
}

/* Parses `text`, of the form "index:ms,...", into `configured_slips`. */
static void parse_slips(const char *text) {
  while (text && configured_slip_count < MAX_SLIPS) {
    struct slip slip;
    int parsed_length;
    if (sscanf(text, "%ld:%ld%n", &slip.clock_read_index, &slip.duration_ms, &parsed_length) != 2) {
      return;
    }
    configured_slips[configured_slip_count++] = slip;
    text += parsed_length;
    if (*text == ',') {
      text++;
    }
  }
}

__attribute__((constructor)) static void initialize_interposer(void) {
  struct timespec current_time;
  REAL_FUNCTION(clock_gettime)(CLOCK_MONOTONIC, &current_time);
  /* Rounded up, because performance.now() wraps around if the clock precedes an origin that Node read earlier. */
  monotonic_origin_seconds = current_time.tv_sec + 1;
  REAL_FUNCTION(clock_gettime)(CLOCK_REALTIME, &current_time);
  realtime_origin_seconds = current_time.tv_sec;

  parse_slips(getenv("LOOPDSL_SLIPS"));
  random_state = get_environment_number("LOOPDSL_SEED");
  is_randomized = random_state != 0;
  if (is_randomized) {
    static const int release_percentages[] = {15, 40, 70, 90};
    release_probability_percent = release_percentages[rand_r(&random_state) % 4];
  }
  schedule_text = getenv("LOOPDSL_SCHEDULE");
  remaining_io_delay_ms = get_environment_number("LOOPDSL_IO_DELAY_MS");
  pending_first_print_ms = get_environment_number("LOOPDSL_FIRST_PRINT_MS");
  main_thread = pthread_self();
  is_initialized = true;
}

__attribute__((destructor)) static void write_report(void) {
  const char *report_path = getenv("LOOPDSL_REPORT");
  FILE *report_file = report_path ? fopen(report_path, "w") : NULL;
  if (report_file) {
    fprintf(report_file, "%ld %ld\n", loop_clock_read_count, total_slip_ms);
    fclose(report_file);
  }
}

/* ---- The schedule ---- */

static long parse_schedule_number(void) {
  char *number_end;
  long number = strtol(schedule_cursor, &number_end, 10);
  schedule_cursor = number_end;
  return number;
}

/* Parses the entry at `schedule_cursor` into `current_entry`, which is empty after the last entry. */
static void load_next_entry(void) {
  entry_clock_read_count = 0;
  current_entry = (struct schedule_entry){.skew_clock_read_index = NO_SKEW};
  if (*schedule_cursor == '\0') {
    schedule_cursor = NULL;
    return;
  }
  current_entry.is_sleep_pending = parse_schedule_number() != 0;
  current_entry.completion_count = parse_schedule_number();
  for (int index = 0; index < current_entry.completion_count; index++) {
    current_entry.completion_indices[index % MAX_BLOCKED_REQUESTS] = parse_schedule_number();
  }
  current_entry.slip_count = parse_schedule_number();
  for (int index = 0; index < current_entry.slip_count; index++) {
    struct slip *slip = &current_entry.slips[index % MAX_SLIPS];
    slip->clock_read_index = parse_schedule_number();
    slip->duration_ms = parse_schedule_number();
  }
  current_entry.skew_clock_read_index = parse_schedule_number();
}

/* Reading `process.ppid` calls this function, which starts the schedule. */
pid_t getppid(void) {
  if (is_main_thread() && schedule_text) {
    schedule_cursor = schedule_text;
    load_next_entry();
  }
  return REAL_FUNCTION(getppid)();
}

/* ---- The clock ---- */

/* Advances the clock by each element of `slips` that applies to the read `clock_read_index`. */
static void apply_slips(const struct slip *slips, long slip_count, long clock_read_index) {
  for (int index = 0; index < slip_count && index < MAX_SLIPS; index++) {
    if (slips[index].clock_read_index == clock_read_index) {
      virtual_time_ms += slips[index].duration_ms;
      total_slip_ms += slips[index].duration_ms;
    }
  }
}

static void handle_loop_clock_read(void) {
  apply_slips(configured_slips, configured_slip_count, loop_clock_read_count);
  /* An entry's clock reads are numbered from the end of its sleep. */
  if (!current_entry.is_sleep_pending) {
    apply_slips(current_entry.slips, current_entry.slip_count, entry_clock_read_count);
    entry_clock_read_count++;
  }
  loop_clock_read_count++;
  clock_reads_since_poll++;
  consecutive_monotonic_read_count = 0;
  consecutive_realtime_read_count = 0;
}

/* Advances the clock if the program is busy-waiting on `clock_id`. */
static void handle_program_clock_read(clockid_t clock_id) {
  bool is_realtime = clock_id == CLOCK_REALTIME;
  long *read_count = is_realtime ? &consecutive_realtime_read_count : &consecutive_monotonic_read_count;
  *read_count += 1;
  if (*read_count <= BUSY_WAIT_READ_THRESHOLD || *read_count % BUSY_WAIT_READS_PER_MS != 0) {
    return;
  }
  bool is_skew_due = current_entry.skew_clock_read_index == entry_clock_read_count && !current_entry.is_sleep_pending;
  if (is_realtime && is_skew_due && realtime_skew_ms == 0) {
    realtime_skew_ms = 1;
    total_slip_ms++;
  } else {
    virtual_time_ms++;
  }
}

/* libuv uses the coarse clock for the loop if its resolution is 1 ms, which distinguishes the loop's reads. */
int clock_getres(clockid_t clock_id, struct timespec *resolution) {
  if (clock_id != CLOCK_MONOTONIC_COARSE) {
    return REAL_FUNCTION(clock_getres)(clock_id, resolution);
  }
  *resolution = (struct timespec){.tv_sec = 0, .tv_nsec = 1000000};
  return 0;
}

int clock_gettime(clockid_t clock_id, struct timespec *result) {
  bool is_virtual = clock_id == CLOCK_MONOTONIC_COARSE || clock_id == CLOCK_MONOTONIC || clock_id == CLOCK_REALTIME;
  if (!is_virtual || !is_main_thread()) {
    return REAL_FUNCTION(clock_gettime)(clock_id, result);
  }
  if (clock_id == CLOCK_MONOTONIC_COARSE) {
    handle_loop_clock_read();
  } else {
    handle_program_clock_read(clock_id);
  }
  time_t origin_seconds = monotonic_origin_seconds;
  long elapsed_ms = virtual_time_ms;
  if (clock_id == CLOCK_REALTIME) {
    origin_seconds = realtime_origin_seconds;
    elapsed_ms += realtime_skew_ms;
  }
  result->tv_sec = origin_seconds + elapsed_ms / 1000;
  result->tv_nsec = elapsed_ms % 1000 * 1000000;
  return 0;
}

int gettimeofday(struct timeval *restrict result, void *restrict time_zone) {
  (void)time_zone;
  struct timespec current_time;
  clock_gettime(CLOCK_REALTIME, &current_time);
  *result = (struct timeval){.tv_sec = current_time.tv_sec, .tv_usec = current_time.tv_nsec / 1000};
  return 0;
}

/* ---- The thread pool ---- */

/* Of Node's worker threads, only the pool's access files. A request blocks only at its first system call. A worker
 * unlocks the queue's mutex between two requests, which resets this flag. */
static __thread bool has_request_blocked;

/* Blocks the calling worker thread until `release_request` releases it. */
static void block_request(void) {
  if (has_request_blocked) {
    return;
  }
  has_request_blocked = true;
  sem_t release_semaphore;
  sem_init(&release_semaphore, 0, 0);
  pthread_mutex_lock(&blocked_requests_mutex);
  bool should_block = !is_exiting && blocked_request_count < MAX_BLOCKED_REQUESTS;
  if (should_block) {
    blocked_requests[blocked_request_count++] = &release_semaphore;
  }
  pthread_mutex_unlock(&blocked_requests_mutex);
  while (should_block && sem_wait(&release_semaphore) != 0) {
    /* A signal interrupted the wait. */
  }
}

static bool has_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void block_path_request(const char *path) {
  if (is_worker_thread() && !has_prefix(path, "/proc/") && !has_prefix(path, "/sys/")) {
    block_request();
  }
}

static void block_descriptor_request(int fd) {
  struct stat file_status;
  if (!is_worker_thread() || fstat(fd, &file_status) != 0) {
    return;
  }
  if (S_ISREG(file_status.st_mode) || S_ISDIR(file_status.st_mode)) {
    block_request();
  }
}

/* Defines `name` as an interposer with the signature of open(2). */
#define DEFINE_OPEN_INTERPOSER(name)            \
  int name(const char *path, int flags, ...) {  \
    va_list argument_list;                      \
    va_start(argument_list, flags);             \
    int mode = va_arg(argument_list, int);      \
    va_end(argument_list);                      \
    block_path_request(path);                   \
    return openat(AT_FDCWD, path, flags, mode); \
  }
DEFINE_OPEN_INTERPOSER(open)
DEFINE_OPEN_INTERPOSER(open64)

ssize_t read(int fd, void *buffer, size_t size) {
  block_descriptor_request(fd);
  return REAL_FUNCTION(read)(fd, buffer, size);
}

ssize_t write(int fd, const void *buffer, size_t size) {
  if (fd == STDOUT_FILENO && is_main_thread()) {
    virtual_time_ms += pending_first_print_ms;
    pending_first_print_ms = 0;
  }
  block_descriptor_request(fd);
  return REAL_FUNCTION(write)(fd, buffer, size);
}

long syscall(long number, ...) {
  long arguments[6];
  va_list argument_list;
  va_start(argument_list, number);
  for (int index = 0; index < 6; index++) {
    arguments[index] = va_arg(argument_list, long);
  }
  va_end(argument_list);
  if (number == SYS_statx) {
    block_path_request((const char *)arguments[1]);
  }
  if (number == SYS_close) {
    block_descriptor_request(arguments[0]);
  }
  return REAL_FUNCTION(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3], arguments[4],
                                arguments[5]);
}

/* Returns whether the entry `thread_id` of `task_directory` is in state S (sleeping), or has exited. */
static bool is_thread_sleeping(DIR *task_directory, const char *thread_id) {
  char stat_path[300];
  snprintf(stat_path, sizeof stat_path, "%s/stat", thread_id);
  int fd = openat(dirfd(task_directory), stat_path, O_RDONLY);
  if (fd < 0) {
    return true;
  }
  char stat_line[128] = "";
  bool is_sleeping = true;
  if (read(fd, stat_line, sizeof stat_line - 1) > 0) {
    /* The line starts with "pid (name) state". */
    is_sleeping = strrchr(stat_line, ')')[2] == 'S';
  }
  close(fd);
  return is_sleeping;
}

static bool are_worker_threads_sleeping(void) {
  DIR *task_directory = opendir("/proc/self/task");
  bool are_all_sleeping = true;
  while (are_all_sleeping) {
    struct dirent *task_entry = readdir(task_directory);
    if (!task_entry) {
      break;
    }
    if (task_entry->d_name[0] != '.' && atoi(task_entry->d_name) != getpid()) {
      are_all_sleeping = is_thread_sleeping(task_directory, task_entry->d_name);
    }
  }
  closedir(task_directory);
  return are_all_sleeping;
}

/* Waits for two consecutive scans in which all workers sleep, because one scan can miss a thread that wakes another. */
static void wait_for_quiescence(void) {
  int idle_scan_count = 0;
  while (idle_scan_count < 2) {
    if (are_worker_threads_sleeping()) {
      idle_scan_count++;
    } else {
      idle_scan_count = 0;
      usleep(50);
    }
  }
}

/* Unblocks `blocked_requests[index]`, and waits until its worker thread sleeps again. */
static void release_request(int index) {
  pthread_mutex_lock(&blocked_requests_mutex);
  sem_t *release_semaphore = blocked_requests[index];
  blocked_request_count--;
  size_t tail_size = (blocked_request_count - index) * sizeof *blocked_requests;
  memmove(blocked_requests + index, blocked_requests + index + 1, tail_size);
  pthread_mutex_unlock(&blocked_requests_mutex);
  sem_post(release_semaphore);
  wait_for_quiescence();
}

/* To submit a request, libuv signals an idle worker and unlocks the queue's mutex. Waiting there until that worker
 * blocks, and until each new worker is idle, keeps `blocked_requests` in submission order and runs deterministic. */
static bool has_signalled_worker;

int pthread_cond_signal(pthread_cond_t *condition) {
  if (is_main_thread()) {
    has_signalled_worker = true;
  }
  return REAL_FUNCTION(pthread_cond_signal)(condition);
}

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  int result = REAL_FUNCTION(pthread_mutex_unlock)(mutex);
  if (mutex != &blocked_requests_mutex) {
    has_request_blocked = false;
  }
  if (is_main_thread() && has_signalled_worker) {
    has_signalled_worker = false;
    wait_for_quiescence();
  }
  return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start_routine)(void *),
                   void *argument) {
  int result = REAL_FUNCTION(pthread_create)(thread, attributes, start_routine, argument);
  if (is_main_thread()) {
    wait_for_quiescence();
  }
  return result;
}

/* Node joins the pool's threads at exit, which would deadlock if a request stayed blocked. */
int pthread_join(pthread_t thread, void **result) {
  if (is_main_thread()) {
    pthread_mutex_lock(&blocked_requests_mutex);
    is_exiting = true;
    pthread_mutex_unlock(&blocked_requests_mutex);
    while (blocked_request_count > 0) {
      release_request(0);
    }
  }
  return REAL_FUNCTION(pthread_join)(thread, result);
}

/* ---- The poll phase ---- */

/* Returns true with the probability `probability_percent`. */
static bool sample_boolean(int probability_percent) {
  return rand_r(&random_state) % 100 < probability_percent;
}

static int choose_request_index(void) {
  return is_randomized ? rand_r(&random_state) % blocked_request_count : 0;
}

static void release_scheduled_requests(void) {
  for (int index = 0; index < current_entry.completion_count && index < MAX_BLOCKED_REQUESTS; index++) {
    if (current_entry.completion_indices[index] < blocked_request_count) {
      release_request(current_entry.completion_indices[index]);
    }
  }
  current_entry.completion_count = 0;
}

static void release_random_requests(void) {
  int initial_request_count = blocked_request_count;
  for (int iteration = 0; iteration < initial_request_count && blocked_request_count > 0; iteration++) {
    if (sample_boolean(release_probability_percent)) {
      release_request(choose_request_index());
    }
  }
}

/* Decides whether a poll sleeps for all of `timeout_ms` although requests are blocked. */
static bool should_delay_requests(int timeout_ms) {
  if (timeout_ms <= 0) {
    return false;
  }
  return current_entry.is_sleep_pending || (timeout_ms <= remaining_io_delay_ms && sample_boolean(50));
}

int epoll_pwait(int epoll_fd, struct epoll_event *events, int max_events, int timeout_ms, const sigset_t *signal_mask) {
  if (!is_main_thread()) {
    return REAL_FUNCTION(epoll_pwait)(epoll_fd, events, max_events, timeout_ms, signal_mask);
  }
  /* libuv may call this twice in one poll phase, with exactly one clock read between the calls. A wake-up that is
   * pending from start-up can also defer a scheduled sleep to the next poll. Neither case consumes an entry. */
  if (schedule_cursor && clock_reads_since_poll != 1 && !current_entry.is_sleep_pending) {
    load_next_entry();
  }
  clock_reads_since_poll = 0;
  if (schedule_cursor) {
    release_scheduled_requests();
  } else {
    release_random_requests();
  }

  int event_count = REAL_FUNCTION(epoll_pwait)(epoll_fd, events, max_events, 0, signal_mask);
  while (event_count == 0 && timeout_ms != 0 && blocked_request_count > 0) {
    if (should_delay_requests(timeout_ms)) {
      remaining_io_delay_ms -= timeout_ms;
      total_slip_ms += timeout_ms;
      break;
    }
    release_request(choose_request_index());
    event_count = REAL_FUNCTION(epoll_pwait)(epoll_fd, events, max_events, 0, signal_mask);
  }

  if (event_count == 0 && timeout_ms < 0) {
    return REAL_FUNCTION(epoll_pwait)(epoll_fd, events, max_events, timeout_ms, signal_mask);
  }
  if (event_count == 0 && timeout_ms > 0) {
    virtual_time_ms += timeout_ms;
    non_blocking_poll_count = 0;
    current_entry.is_sleep_pending = false;
  } else {
    non_blocking_poll_count++;
    if (non_blocking_poll_count % NON_BLOCKING_POLLS_PER_MS == 0) {
      virtual_time_ms++;
    }
  }
  return event_count;
}

int epoll_wait(int epoll_fd, struct epoll_event *events, int max_events, int timeout_ms) {
  return epoll_pwait(epoll_fd, events, max_events, timeout_ms, NULL);
}
