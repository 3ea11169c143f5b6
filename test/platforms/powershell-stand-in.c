// Wine's PowerShell prints nothing. This prints what Baton's query does: pid, parent, and creation time in epoch
// milliseconds. It notes each start in C:\powershell-starts, and stays silent while C:\powershell-forbidden exists.
#include <windows.h>
#include <tlhelp32.h>
#include <stdio.h>

// Windows counts tenths of a microsecond from the year 1601.
#define TICKS_PER_MS 10000ULL
#define MS_BEFORE_1970 11644473600000ULL

static void print_row(PROCESSENTRY32 *entry) {
  HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, entry->th32ProcessID);
  FILETIME created, ended, kernel, user;
  if (!process) return;
  if (GetProcessTimes(process, &created, &ended, &kernel, &user)) {
    ULARGE_INTEGER ticks = {.LowPart = created.dwLowDateTime, .HighPart = created.dwHighDateTime};
    printf("%lu %lu %llu\n", entry->th32ProcessID, entry->th32ParentProcessID,
           ticks.QuadPart / TICKS_PER_MS - MS_BEFORE_1970);
  }
  CloseHandle(process);
}

int main(void) {
  FILE *starts = fopen("C:\\powershell-starts", "ab");
  fputc('.', starts);
  fclose(starts);
  if (GetFileAttributesA("C:\\powershell-forbidden") != INVALID_FILE_ATTRIBUTES) return 0;

  HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
  PROCESSENTRY32 entry = {.dwSize = sizeof entry};
  for (BOOL more = Process32First(snapshot, &entry); more; more = Process32Next(snapshot, &entry)) print_row(&entry);
  return 0;
}
