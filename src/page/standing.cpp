#include "page/standing.hpp"

#include "evaluate/label_ranking.hpp"
#include "fit/fit_summary.hpp"
#include "results/accepted_share.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {

void Standing::update(const Snapshot& snapshot) {
  const ModelFit& fit = snapshot.fit;
  overview_ = overview(fit.model);
  no_estimate_ = overview_.estimate ? "" : reason_for_no_estimate(fit);
  const Index n_labels = snapshot.answers.n_labeled();
  std::erase_if(curve_, [&](const Point& point) { return point.n_labels >= n_labels; });
  if (overview_.estimate) curve_.push_back({n_labels, *overview_.estimate});
  accepted_share_ = fit.covered.judged.empty() ? std::nullopt : accepted_share(fit, accept_);
  outlook_ = snapshot.outlook;
  review_ = rank_labels(fit);
}

nlohmann::json Standing::facts() const {
  using Facts = nlohmann::json;
  Facts facts{{"estimate", nullptr},
              {"no_estimate", no_estimate_},
              {"curve", Facts::array()},
              {"shares", Facts::array()},
              {"accept", accept_},
              {"accepted", accepted_share_ ? Facts(*accepted_share_) : Facts()},
              {"labels_to_accept", labels_to_accept(accept_)},
              {"advice", outlook_.advice},
              {"is_done", outlook_.is_done}};
  if (const std::optional<Estimate>& estimate = overview_.estimate) {
    facts["estimate"] = {{"score", estimate->score},
                         {"interval", estimate->interval},
                         {"baseline", estimate->baseline},
                         {"n_tested", estimate->n_held_out},
                         {"only_guesses", only_guesses(*estimate, review_.task)}};
    for (const auto& [name, share, interval, recall] : overview_.classes) {
      facts["shares"].push_back({{"name", name},
                                 {"share", share},
                                 {"interval", interval},
                                 {"recall", recall ? Facts(*recall) : Facts()}});
    }
  }
  for (const auto& [n_labels, estimate] : curve_)
    facts["curve"].push_back(
        {n_labels, estimate.score, estimate.interval[0], estimate.interval[1]});
  return facts;
}

}  // namespace ulmus
