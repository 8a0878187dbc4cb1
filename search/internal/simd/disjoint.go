package simd

// ClashBlock is how many words a Matcher compares a word with at once.
const ClashBlock = 256

// Matcher has the AVX2 steps for finding words that have no bit in common. Its zero value
// is ready to use, if the build has AVX2 steps and the processor runs them.
type Matcher struct {
	*matcherScratch
	spare []uint64
}

// matcherScratch is so large that it is aligned to a page.
type matcherScratch struct {
	// tables has, for each byte of a word but the lowest and each value of it, the block's words that meet it.
	tables [7 * 256 * vectorBytes]byte
	work   [64 * vectorBytes]byte
	block  [ClashBlock]uint64
}

// Clashes counts the pairs of a word of the block and one of the others that share a bit above the lowest byte.
func (m *Matcher) Clashes(block, others []uint64) int {
	if len(others) == 0 {
		return 0
	}
	if m.matcherScratch == nil {
		m.matcherScratch = new(matcherScratch)
	}
	clear(m.block[copy(m.block[:], block):])
	tabulateClashes(&m.tables[0], &m.work[0], &m.block[0])
	return countClashes(&m.tables[0], others)
}

// Partition moves the words without a bit to the front, and returns how many they are.
func (m *Matcher) Partition(words []uint64, bit uint) (without int) {
	whole := len(words) &^ 3
	if len(m.spare) <= whole {
		m.spare = make([]uint64, 2*whole+1)
	}
	if whole > 0 {
		without = whole - sortByBit(words[:whole], &m.spare[whole], int(63-bit))
		copy(words[without:], m.spare[without:whole])
	}
	for i := whole; i < len(words); i++ {
		if words[i]>>bit&1 == 0 {
			words[i], words[without], without = words[without], words[i], without+1
		}
	}
	return without
}
