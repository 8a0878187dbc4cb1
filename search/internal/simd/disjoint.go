package simd

import "slices"

// These are the steps for finding words that have no bit in common. Each sort is ready to use
// as its constructor returns it, if the build has its assembly and the processor runs it.

const (
	// MatcherBlock and WideMatcherBlock are how many words the two sorts compare a word with at once.
	MatcherBlock, WideMatcherBlock = 256, 512

	// sieveWords is the most words that a sieve loads or stores at once.
	sieveWords = 8
)

// sieve picks words from lists.
type sieve struct {
	keep  func(to *uint64, words []uint64, lacks, adds uint64) (kept int)
	split func(with *uint64, words []uint64, bit uint64) (without int)
}

// Keep appends to a list the words that have no bit of lacks, with the bits of adds set.
func (s *sieve) Keep(list, words []uint64, lacks, adds uint64) []uint64 {
	size := len(list)
	list = slices.Grow(list, len(words)+sieveWords)[:size+1]
	return list[:size+s.keep(&list[size], words, lacks, adds)]
}

// Split leaves the words without a bit at the front, and moves the others to room, which it may replace.
func (s *sieve) Split(words, room []uint64, bit uint64) (without, with []uint64) {
	whole, kept := len(words)&^(sieveWords-1), 0
	room = slices.Grow(room[:0], len(words))
	if whole > 0 {
		kept = s.split(&room[:1][0], words[:whole], bit)
	}
	without, with = words[:kept], room[:whole-kept]
	for _, word := range words[whole:] {
		if word&bit == 0 {
			without = append(without, word)
		} else {
			with = append(with, word)
		}
	}
	return without, with
}

// Matcher has the AVX2 steps.
type Matcher struct {
	sieve
	*matcherScratch
}

// matcherScratch is so large that it is aligned to a page.
type matcherScratch struct {
	// tables has, for each byte of a word but the lowest and each value of it, the block's words that meet it.
	tables [7 * 256 * vectorBytes]byte
	work   [64 * vectorBytes]byte
	block  [MatcherBlock]uint64
}

// NewMatcher makes the AVX2 steps.
func NewMatcher() *Matcher { return &Matcher{sieve{keepWords, splitWords}, new(matcherScratch)} }

// Clashes counts the pairs of a word of the block and one of the others that share a bit above the lowest byte.
func (m *Matcher) Clashes(block, others []uint64) int {
	if len(others) == 0 {
		return 0
	}
	clear(m.block[copy(m.block[:], block):])
	tabulateClashes(&m.tables[0], &m.work[0], &m.block[0])
	return countClashes(&m.tables[0], others)
}

const (
	// Tables for groups of six bits fit the first cache, since a block seldom needs more than seven.
	groupBits, fewestGroups, mostGroups = 6, 5, 10

	wideRowBytes = WideMatcherBlock / 8
)

// WideMatcher has the AVX-512 steps.
type WideMatcher struct {
	sieve
	*wideMatcherScratch
}

// wideMatcherScratch is aligned likewise.
type wideMatcherScratch struct {
	tables [mostGroups << groupBits * wideRowBytes]byte
	// byBit has the block's words that have each bit. The last row stands for a bit that a group lacks.
	byBit  [65 * wideRowBytes]byte
	block  [WideMatcherBlock]uint64
	groups [mostGroups]uint64
}

// NewWideMatcher makes the AVX-512 steps.
func NewWideMatcher() *WideMatcher {
	return &WideMatcher{sieve{keepWordsWide, splitWordsWide}, new(wideMatcherScratch)}
}

// Clashes is as for Matcher. It has tables only for the bits that both lists use.
func (m *WideMatcher) Clashes(block, others []uint64) int {
	shared := unionWide(block) & unionWide(others) &^ 0xFF
	if shared == 0 {
		return 0
	}
	groups := m.groups[:0]
	for shared != 0 || len(groups) < fewestGroups {
		before := shared
		for range groupBits {
			shared &= shared - 1
		}
		groups = append(groups, before^shared)
	}
	clear(m.block[copy(m.block[:], block):])
	transposeBlockWide(&m.byBit[0], &m.block[0])
	tabulateGroupsWide(&m.tables[0], &m.byBit[0], groups)
	return countClashesWide(&m.tables[0], groups, others)
}
