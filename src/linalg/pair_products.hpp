// The step that all 16-bit products share. The guard lets it in once for each instruction set.
#if defined(ULMUS_PAIR_PRODUCTS) == defined(HWY_TARGET_TOGGLE)
#ifdef ULMUS_PAIR_PRODUCTS
#undef ULMUS_PAIR_PRODUCTS
#else
#define ULMUS_PAIR_PRODUCTS
#endif

#include <hwy/highway.h>

#include <cstdint>

#if HWY_ARCH_ARM_A64
static_assert((HWY_TARGETS & HWY_NEON) != 0, "This Highway or compiler would leave NEON unused.");
#endif

HWY_BEFORE_NAMESPACE();
namespace ulmus::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each word holds two elements of 16 bits.
using Words = hn::CappedTag<std::int32_t, 16>;
using WordVector = hn::Vec<Words>;

// Highway has no name for AVX-512's VNNI, which does add_pairs() in one instruction.
HWY_INLINE bool can_fuse_pairs() {
#if HWY_TARGET == HWY_AVX3
  return __builtin_cpu_supports("avx512vnni");
#else
  return false;
#endif
}

// sum += the products of the low halves and of the high halves.
template <bool fused>
HWY_INLINE void add_pairs(WordVector a, WordVector b, WordVector& sum) {
#if HWY_TARGET == HWY_SCALAR
  const auto low = [](WordVector v) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(v)); };
  sum = sum + low(a) * low(b) + hn::ShiftRight<16>(a) * hn::ShiftRight<16>(b);
#else
#if HWY_TARGET == HWY_AVX3
  if constexpr (fused) {
    asm("vpdpwssd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return;
  }
#endif
  const hn::Repartition<std::int16_t, Words> halves;
  WordVector odd = hn::Zero(Words());
  const WordVector even = hn::ReorderWidenMulAccumulate(Words(), hn::BitCast(halves, a),
                                                        hn::BitCast(halves, b), odd, odd);
  sum = hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
#endif
}

// The word that holds the whole numbers nearest to `low` and `high`. Adding 1.5 * 2^23 leaves the
// nearest whole number in a float's low bits.
HWY_INLINE std::int32_t quantized_pair(float low, float high) {
  const auto low_bits = [](float value) HWY_ATTR {
    const float shifted = value + 12'582'912.0F;
    std::uint32_t bits = 0;
    hwy::CopyBytes<4>(&shifted, &bits);
    return bits & 0xFFFFU;
  };
  return static_cast<std::int32_t>(low_bits(low) | low_bits(high) << 16U);
}

}  // namespace ulmus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
