/* Preloaded, it makes a local disk act as network file systems do. */
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* SMB has no hard links. */
int link(const char *from, const char *to) {
  int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "link");
  if (!getenv("NO_LINKS")) return real(from, to);
  errno = ENOTSUP;
  return -1;
}

/* A part's staging, whose name has a dot, cannot be made until this process has opened the output's folder. */
static int is_fresh;

DIR *opendir(const char *path) {
  DIR *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
  const char *folder = getenv("STALE_FOLDER");
  if (folder && strcmp(path, folder) == 0) is_fresh = 1;
  return real(path);
}

int mkdir(const char *path, mode_t mode) {
  int (*real)(const char *, mode_t) = dlsym(RTLD_NEXT, "mkdir");
  const int is_stale = getenv("STALE_FOLDER") && !is_fresh && strstr(path, "/_temporary/") && strchr(strrchr(path, '/'), '.');
  if (!is_stale) return real(path, mode);
  errno = ENOENT;
  return -1;
}
