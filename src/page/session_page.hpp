// The page on a program's Session, as in a notebook. It is no part of the public interface.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "io/host.hpp"
#include "io/typed_columns.hpp"
#include "ulmus/serve.hpp"
#include "ulmus/session.hpp"

namespace ulmus {

class ULMUS_API SessionPage {
 public:
  // Whoever uses the session holds `mutex`, as the caller does now. `columns` are those of the
  // frame that the session was made from, if it was. All three must outlive it.
  SessionPage(Session& session, std::mutex& mutex, std::vector<TypedColumn> columns,
              ServeOptions serving);
  ~SessionPage();

  const PageCalls& calls() const;
  const Summary& summary() const;
  // Frees the sheet. Nothing may be called afterwards.
  void close();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace ulmus
