package parity

import "iter"

// binomial is the number of sets of a size among so many lines.
func binomial(lines, size int) int64 {
	if size < 0 || size > lines {
		return 0
	}
	count := int64(1)
	for i := range size {
		count = count * int64(lines-i) / int64(i+1)
	}
	return count
}

// setsOfSize yields them in ascending order, leaving out so many first.
func setsOfSize(lines, size int, skipped int64) iter.Seq[set] {
	return func(yield func(set) bool) {
		if skipped >= binomial(lines, size) {
			return
		}
		var s set
		for line, left, rank := lines-1, size, skipped; left > 0; line-- {
			if lacking := binomial(line, left); rank >= lacking {
				s, left, rank = s|1<<line, left-1, rank-lacking
			}
		}
		for s>>lines == 0 && yield(s) && s != 0 {
			carried := s + s&-s // Gosper's step
			s = carried | (s^carried)>>(s.outermost()+2)
		}
	}
}
