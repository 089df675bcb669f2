#include "system/files.hpp"

#include <fcntl.h>
#include <io.h>
#include <windows.h>
// This needs windows.h first.
#include <sddl.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

// A path's narrow strings are UTF-8 in libstdc++, but in the system's code page in other libraries.
#ifndef __GLIBCXX__
#error "On Windows, Ulmus needs MinGW-w64's g++."
#endif

namespace ulmus::os {
namespace {

namespace fs = std::filesystem;

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

constexpr std::size_t max_path_length = 32'768;
// As elsewhere, an open file may be read, written, renamed and removed.
constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

// Passes on whether a call worked, and sets errno if it did not.
bool reported(bool has_worked) {
  if (has_worked) return true;
  const int code = static_cast<int>(GetLastError());
  const std::error_condition cause = std::system_category().default_error_condition(code);
  errno = cause.category() == std::generic_category() ? cause.value() : EIO;
  if (code == ERROR_SHARING_VIOLATION) errno = EBUSY;
  if (code == ERROR_INVALID_NAME) errno = EINVAL;
  return false;
}

// NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives a handle as a number.
HANDLE handle_of(int descriptor) { return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor)); }

// Of a file or a folder.
Handle open_existing(const path& name, DWORD access) {
  HANDLE opened = CreateFileW(name.c_str(), access, shared_with_all, nullptr, OPEN_EXISTING,
                              FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  return {reported(opened != INVALID_HANDLE_VALUE) ? opened : nullptr, CloseHandle};
}

Descriptor descriptor_of(HANDLE file, int flags = 0) {
  if (!reported(file != INVALID_HANDLE_VALUE)) return Descriptor();
  return Descriptor(_open_osfhandle(reinterpret_cast<std::intptr_t>(file), flags | _O_NOINHERIT));
}

// A security descriptor that admits only this user, or null if others are to be let in. The file
// then inherits its folder's access. `inheritance` is in SDDL.
LocalMemory access_for(perms permissions, const std::wstring& inheritance = L"") {
  if ((permissions & (perms::group_all | perms::others_all)) != perms::none)
    return {nullptr, LocalFree};
  HANDLE token = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token);
  const Handle owned_token(token, CloseHandle);
  struct {
    TOKEN_USER user;
    std::array<char, SECURITY_MAX_SID_SIZE> room;
  } found{};
  DWORD size = 0;
  wchar_t* user = nullptr;
  const bool is_named = GetTokenInformation(token, TokenUser, &found, sizeof(found), &size) != 0 &&
                        ConvertSidToStringSidW(found.user.User.Sid, &user) != 0;
  const LocalMemory owned_user(user, LocalFree);
  const std::wstring text = L"D:P(A;" + inheritance + L";FA;;;" + (is_named ? user : L"OW") + L")";
  void* access = nullptr;
  if (ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), SDDL_REVISION_1, &access,
                                                           nullptr) == 0)
    throw std::bad_alloc();
  return {access, LocalFree};
}

bool inherits_access(HANDLE file) {
  DWORD size = 0;
  GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> access(size);
  SECURITY_DESCRIPTOR_CONTROL control = 0;
  DWORD revision = 0;
  if (GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, access.data(), size, &size) != 0)
    GetSecurityDescriptorControl(access.data(), &control, &revision);
  return (control & SE_DACL_PROTECTED) == 0;
}

std::optional<FileStatus> status_of_handle(HANDLE file) {
  const DWORD kind = GetFileType(file);
  if (kind == FILE_TYPE_UNKNOWN) return std::nullopt;
  BY_HANDLE_FILE_INFORMATION facts{};
  if (kind != FILE_TYPE_DISK || GetFileInformationByHandle(file, &facts) == 0) {
    // Only its handle tells one pipe or device from another.
    return FileStatus{0, reinterpret_cast<std::uintptr_t>(file),
                      kind == FILE_TYPE_CHAR ? fs::file_type::character : fs::file_type::unknown};
  }
  const bool is_folder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return FileStatus{facts.dwVolumeSerialNumber,
                    std::uint64_t{facts.nFileIndexHigh} << 32U | facts.nFileIndexLow,
                    is_folder ? fs::file_type::directory : fs::file_type::regular,
                    inherits_access(file) ? perms::all : perms::owner_all};
}

// As the file system spells it, whatever the case, the links and the short names in `name`.
std::optional<path> final_path(const path& name) {
  const Handle file = open_existing(name, 0);
  if (!file) return std::nullopt;
  std::wstring text(max_path_length, L'\0');
  text.resize(GetFinalPathNameByHandleW(file.get(), text.data(), text.size(), 0));
  if (text.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + text.substr(8);
  return text.empty() ? name : path(text.substr(4));  // Without \\?\ in front.
}

}  // namespace

std::optional<FileStatus> status_of(const path& name) {
  if (const std::optional<int> descriptor = named_descriptor(name)) return status_of(*descriptor);
  const Handle file = open_existing(name, READ_CONTROL | FILE_READ_ATTRIBUTES);
  return file ? status_of_handle(file.get()) : std::nullopt;
}

std::optional<FileStatus> status_of(int descriptor) {
  return status_of_handle(handle_of(descriptor));
}

path normal_path(const path& name) {
  std::wstring text(max_path_length, L'\0');
  text.resize(GetFullPathNameW(name.c_str(), text.size(), text.data(), nullptr));
  return text;
}

path real_path(const path& name) {
  path whole = normal_path(name);
  path missing;
  for (path part = whole; !part.empty(); part = part.parent_path()) {
    if (const std::optional<path> found = final_path(part))
      return missing.empty() ? *found : *found / missing;
    if (!part.has_relative_path()) break;
    missing = missing.empty() ? part.filename() : part.filename() / missing;
  }
  return whole;
}

std::optional<path> link_target(const path& name) {
  if (named_descriptor(name)) return name;
  path target = real_path(name);
  return open_existing(target.parent_path(), 0) ? std::optional(std::move(target)) : std::nullopt;
}

std::optional<int> named_descriptor(const path& name) {
  if (name == "/dev/stdin") return standard_input;
  if (name == "/dev/stdout") return standard_output;
  return name == "/dev/stderr" ? std::optional(standard_error) : std::nullopt;
}

// Files that OneDrive keeps are reparse points too, but stand for no other name.
bool is_link(const path& name) {
  WIN32_FIND_DATAW facts{};
  HANDLE search = FindFirstFileW(name.c_str(), &facts);
  if (search == INVALID_HANDLE_VALUE) return false;
  FindClose(search);
  return (facts.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
         IsReparseTagNameSurrogate(facts.dwReserved0) != 0;
}

// A raw name, which starts with \\?\ or \??\, may lead to any server, and so counts as one.
std::string server_of(const path& name) {
  std::wstring text = name.native();
  std::ranges::replace(text, L'/', L'\\');
  if (!text.starts_with(LR"(\\)") && !text.starts_with(L"\\?\?\\")) return {};
  CharLowerW(text.data());
  return path(text.substr(0, text.find(L'\\', 2))).string();
}

// _isatty() would also take NUL for a terminal.
bool is_terminal(int descriptor) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(descriptor), &mode) != 0;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) _close(number_);
}

Descriptor open_file(const path& name, Opening opening, perms permissions) {
  if (const std::optional<int> descriptor = named_descriptor(name)) return duplicate(*descriptor);
  const LocalMemory access = access_for(permissions);
  SECURITY_ATTRIBUTES attributes{sizeof(attributes), access.get(), FALSE};
  const auto opened = [&](DWORD rights, DWORD disposition, DWORD flags) {
    return CreateFileW(name.c_str(), rights, shared_with_all, &attributes, disposition, flags,
                       nullptr);
  };
  if (opening == Opening::read) return descriptor_of(opened(GENERIC_READ, OPEN_EXISTING, 0));
  if (opening == Opening::write) return descriptor_of(opened(GENERIC_WRITE, OPEN_EXISTING, 0));
  // Windows would deny access to a folder's name, and not say that it is taken.
  if (std::error_code unknown; opening == Opening::create && is_directory(name, unknown)) {
    errno = EEXIST;
    return Descriptor();
  }
  const DWORD disposition = opening == Opening::create ? CREATE_NEW : OPEN_ALWAYS;
  return descriptor_of(
      opened(GENERIC_WRITE | FILE_READ_ATTRIBUTES, disposition, FILE_FLAG_OPEN_REPARSE_POINT),
      opening == Opening::append ? _O_APPEND : 0);
}

Descriptor duplicate(int descriptor) {
  Descriptor copy(_dup(descriptor));
  if (copy) _setmode(copy.get(), _O_BINARY);
  return copy;
}

bool write_all(const Descriptor& file, std::string_view bytes) {
  return _write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes);
}

bool flush_to_disk(const Descriptor& file) { return _commit(file.get()) == 0; }

void set_permissions(const Descriptor& file, perms permissions) {
  const LocalMemory access = access_for(permissions);
  if (!access) return;
  HANDLE again = ReOpenFile(handle_of(file.get()), WRITE_DAC, shared_with_all, 0);
  if (again == INVALID_HANDLE_VALUE) return;
  SetKernelObjectSecurity(again, DACL_SECURITY_INFORMATION, access.get());
  CloseHandle(again);
}

bool can_read(const path& name) { return open_existing(name, GENERIC_READ) != nullptr; }

// For a folder, this is the right to add a file. A file that is in use may be free by the time that
// it is replaced.
bool can_write(const path& name) {
  return open_existing(name, FILE_WRITE_DATA) != nullptr || errno == EBUSY;
}

bool make_folder(const path& name, perms permissions) {
  const LocalMemory access = access_for(permissions, L"OICI");
  SECURITY_ATTRIBUTES attributes{sizeof(attributes), access.get(), FALSE};
  return reported(CreateDirectoryW(name.c_str(), &attributes) != 0);
}

// A virus scanner or an indexer holds a file for a moment, so it tries for a second.
bool replace_file(const path& from, const path& to) {
  for (int attempt = 0; attempt < 20; ++attempt) {
    if (reported(MoveFileExW(from.c_str(), to.c_str(),
                             MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0))
      return true;
    if (errno != EBUSY && errno != EACCES) return false;
    Sleep(50);
  }
  errno = can_write(to) ? EBUSY : EACCES;
  return false;
}

// replace_file() has written it through.
void flush_folder(const path& /*folder*/) {}

Descriptor lock_file(const path& name) {
  Descriptor lock = descriptor_of(CreateFileW(
      name.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
      FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, nullptr));
  if (!lock && errno == EBUSY) errno = EWOULDBLOCK;
  return lock;
}

// Closing it removes it.
void unlock_file(const path& /*name*/, Descriptor /*lock*/) {}

}  // namespace ulmus::os
