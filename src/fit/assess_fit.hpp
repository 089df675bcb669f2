// Decides which labels test a fit, and what they show.
#pragma once

#include "fit/fairness.hpp"
#include "model/model_data.hpp"

namespace ulmus {

// Takes the labels of unknown origin for picked ones, if over `count` others were drawn at random.
bool keep_random_tests(const Job& job, Index count, Targets& given);

// Gives a calibrated model its coverage, its assessment and its classes' shares. Where random
// labels alone are the better test, the `given` labels of unknown origin become picked ones.
CoveredRows assess_fit(const Job& job, GroupRows groups, const Sampling* sampling, Targets& given,
                       RowResults& results, ModelData& model);

}  // namespace ulmus
