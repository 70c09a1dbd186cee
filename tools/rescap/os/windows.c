/* windows.manifest makes UTF-8 the code page of the process, so the calls that take char serve for
 * every name. That needs Windows 10 (1903) or later. */
#include "os/os.h"

#include "os/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum {
    LONGEST_CHARACTER = 4, /* in bytes */
    COMMAND_LINE_ROOM = 32768,
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE
};

/* Sets errno from the last call's error. */
static bool failed(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_FILE_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    default:
        errno = EIO;
    }
    return false;
}

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor);
}

static UINT console_code_page;

/* The console outlives us. */
static void restore_console(void) {
    SetConsoleOutputCP(console_code_page);
}

void prepare_process(void) {
    _fmode = _O_BINARY;
    for (int descriptor = 0; descriptor <= _fileno(stderr); descriptor++)
        _setmode(descriptor, _O_BINARY);
    console_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    HANDLE screen = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(screen, &mode))
        SetConsoleMode(screen, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t printable_length(const char *text) {
    wchar_t letter[2];
    for (int length = 1; length <= LONGEST_CHARACTER && text[length - 1]; length++)
        if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, length, letter, 2))
            return iswcntrl(*letter) || *letter >= 0xfffe ? 0 : (size_t)length;
    return 0;
}

double memory_bytes(void) {
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return (double)memory.ullTotalPhys;
}

static void (*tidy_up)(void);

static BOOL WINAPI on_console_event(DWORD event) {
    (void)event;
    tidy_up();
    restore_console();
    return FALSE; /* so that the next handler ends the process */
}

void before_interruption(void (*tidy)(void)) {
    bool first = !tidy_up;
    tidy_up = tidy;
    if (first)
        SetConsoleCtrlHandler(on_console_event, TRUE);
}

/* Windows lets nobody cut a mapped file short. */
void on_lost_mapping(void (*report)(const void *address)) {
    (void)report;
}

bool find_own_program(char path[PATH_ROOM]) {
    return GetModuleFileNameA(NULL, path, PATH_ROOM) || failed();
}

/* A program splits its own command line. Backslashes count double before a quotation mark. */
static char *put_quoted(char *line, const char *word) {
    *line++ = '"';
    for (; *word; word++) {
        char after_backslashes = word[strspn(word, "\\")];
        if (after_backslashes == '"' || !after_backslashes)
            *line++ = '\\';
        *line++ = *word;
    }
    return line + sprintf(line, "\" ");
}

int start_program(const char *const *words, intptr_t *process) {
    static char line[COMMAND_LINE_ROOM];
    char *end = line;
    for (const char *const *word = words; *word; word++) {
        errno = E2BIG;
        if (2 * strlen(*word) + sizeof "\"\" " > (size_t)(line + sizeof line - end))
            return -1;
        end = put_quoted(end, *word);
    }
    HANDLE ours, theirs;
    if (!CreatePipe(&ours, &theirs, NULL, 0) && !failed())
        return -1;
    SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                          .hStdOutput = theirs,
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    bool started =
        CreateProcessA(words[0], line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child) || failed();
    CloseHandle(theirs);
    CloseHandle(started ? child.hThread : ours);
    if (!started)
        return -1;
    *process = (intptr_t)child.hProcess;
    return _open_osfhandle((intptr_t)ours, _O_RDONLY);
}

/* The status of a crash has its top bit set. */
int await_program(intptr_t process) {
    DWORD status = 0;
    WaitForSingleObject((HANDLE)process, INFINITE);
    GetExitCodeProcess((HANDLE)process, &status);
    CloseHandle((HANDLE)process);
    return (int)status;
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static bool facts_of_handle(HANDLE file, file_facts *facts) {
    const int64_t ticks_a_second = 10000000, seconds_to_1970 = 11644473600; /* from 1601 */
    *facts = (file_facts){0};
    BY_HANDLE_FILE_INFORMATION found;
    if (file == INVALID_HANDLE_VALUE)
        return failed();
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    if (!GetFileInformationByHandle(file, &found))
        return failed();
    FILETIME changed = found.ftLastWriteTime;
    int64_t ticks = (int64_t)joined(changed.dwHighDateTime, changed.dwLowDateTime);
    bool is_folder = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    *facts = (file_facts){.is_regular = !is_folder,
                          .is_folder = is_folder,
                          .device = found.dwVolumeSerialNumber,
                          .number = joined(found.nFileIndexHigh, found.nFileIndexLow),
                          .size = (int64_t)joined(found.nFileSizeHigh, found.nFileSizeLow),
                          .seconds = ticks / ticks_a_second - seconds_to_1970,
                          .nanoseconds = (long)(ticks % ticks_a_second * 100)};
    return true;
}

/* A file or a folder, for neither reading nor writing. */
static HANDLE look_at(const char *path) {
    return CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool facts_of_path(const char *path, file_facts *facts) {
    HANDLE file = look_at(path);
    bool known = facts_of_handle(file, facts);
    CloseHandle(file);
    return known;
}

/* What is open but tells nothing of itself can still be read, as a pipe is. */
bool facts_of_descriptor(int descriptor, file_facts *facts) {
    HANDLE file = handle_of(descriptor);
    return facts_of_handle(file, facts) || file != INVALID_HANDLE_VALUE;
}

static int open_shared(const char *path, DWORD access, DWORD creation, int flags) {
    HANDLE file = CreateFileA(path, access, SHARE_ALL, NULL, creation, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE && !failed())
        return -1;
    return _open_osfhandle((intptr_t)file, flags);
}

int open_to_read(const char *path) {
    file_facts facts;
    if (facts_of_path(path, &facts) && facts.is_folder) {
        errno = EISDIR;
        return -1;
    }
    return open_shared(path, GENERIC_READ, OPEN_EXISTING, _O_RDONLY);
}

int open_to_append(const char *path) {
    return open_shared(path, GENERIC_WRITE, OPEN_ALWAYS, _O_APPEND);
}

int open_draft_of(const char *path, char *draft) {
    (void)path;
    char *ending = draft + strlen(draft) - strlen("XXXXXX");
    for (unsigned number = GetCurrentProcessId();; number++) {
        sprintf(ending, "%06x", number & 0xffffff);
        int descriptor = open_shared(draft, GENERIC_WRITE, CREATE_NEW, 0);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

bool replace_file(const char *path, const char *draft) {
    return MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) || failed();
}

void *map_file(int descriptor, size_t size) {
    HANDLE mapping = CreateFileMappingA(handle_of(descriptor), NULL, PAGE_READONLY, 0, 0, NULL);
    if (!mapping)
        return NULL;
    void *bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size);
    CloseHandle(mapping);
    return bytes;
}

void unmap_file(void *bytes, size_t size) {
    (void)size;
    UnmapViewOfFile(bytes);
}

/* Nobody else can read what is locked, so the lock is on a byte far past the end. */
bool is_locked_by_another(int descriptor) {
    return !LockFile(handle_of(descriptor), 0, INT32_MAX, 1, 0) &&
           GetLastError() == ERROR_LOCK_VIOLATION;
}

bool sync_file(int descriptor) {
    return FlushFileBuffers(handle_of(descriptor)) || GetLastError() == ERROR_INVALID_FUNCTION ||
           failed();
}

/* replace_file has waited for the disk. */
bool sync_folder(const char *path) {
    (void)path;
    return true;
}

bool resolve_path(const char *path, char resolved[PATH_ROOM]) {
    static const char local[] = "\\\\?\\";
    char final[PATH_ROOM] = "";
    HANDLE file = look_at(path);
    DWORD length = GetFinalPathNameByHandleA(file, final, sizeof final, FILE_NAME_NORMALIZED);
    CloseHandle(file);
    bool on_drive = length && length < sizeof final && drive_length(final + strlen(local));
    return _fullpath(resolved, on_drive ? final + strlen(local) : path, PATH_ROOM);
}

int descriptor_named(const char *resolved) {
    (void)resolved;
    return -1;
}

bool is_same_name(const char *first, const char *second) {
    return !_stricmp(first, second);
}

size_t drive_length(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

/* The system matches one part of a path at a time, and the first `done` bytes are matched. The
 * order of its answers depends on the file system, so each pass takes the least that is left. */
static void find_below(const char *pattern, size_t done, void (*found)(void *, const char *),
                       void *data) {
    const char *wild = strpbrk(pattern + done, "*?");
    if (!wild) {
        if (GetFileAttributesA(pattern) != INVALID_FILE_ATTRIBUTES)
            found(data, pattern);
        return;
    }
    const char *rest = wild + strcspn(wild, SEPARATORS);
    char head[PATH_ROOM], path[PATH_ROOM], last[MAX_PATH] = "";
    snprintf(head, sizeof head, "%.*s", (int)(rest - pattern), pattern);
    size_t folder = (size_t)(file_name(head) - head);
    for (;;) {
        char least[MAX_PATH] = "";
        WIN32_FIND_DATAA entry;
        HANDLE search = FindFirstFileA(head, &entry);
        for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileA(search, &entry))
            if (*entry.cFileName != '.' && strcmp(entry.cFileName, last) > 0 &&
                (!*least || strcmp(entry.cFileName, least) < 0))
                strcpy(least, entry.cFileName);
        FindClose(search);
        if (!*least)
            return;
        strcpy(last, least);
        snprintf(path, sizeof path, "%.*s%s%s", (int)folder, head, least, rest);
        find_below(path, folder + strlen(least), found, data);
    }
}

void find_paths(const char *pattern, void (*found)(void *data, const char *path), void *data) {
    find_below(pattern, 0, found, data);
}
