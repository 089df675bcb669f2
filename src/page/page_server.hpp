// A page on its sheet of answers, and all that its server may ask of them.
#pragma once

#include <atomic>

#include "io/host.hpp"
#include "page/page.hpp"

namespace ulmus {

class PageServer {
 public:
  // Resumes from the answers that the sheet has `saved`. `summary` tells how the data was read.
  // Nobody may use the session meanwhile.
  PageServer(const PageParts& parts, AnswerSheet& sheet, std::vector<Answer> saved,
             Summary summary);

  // They must not outlive it.
  PageCalls calls();
  const Summary& summary() const { return summary_; }
  Index n_answers() const;

 private:
  std::string about() const;
  void write_download(const std::filesystem::path& path);

  PageParts parts_;
  AnswerLog log_;
  Page page_;
  Summary summary_;
  std::atomic<bool> has_stopped_ = false;
  Context context_;  // For the long calls, which a stop ends.
};

}  // namespace ulmus
