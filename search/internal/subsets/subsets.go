// Package subsets numbers the sets of one size, taken as bits, in ascending order from 0.
package subsets

// Count is the number of sets of a size among so many elements.
func Count(elements, size int) int64 {
	if size < 0 || size > elements {
		return 0
	}
	count := int64(1)
	for i := range size {
		count = count * int64(elements-i) / int64(i+1)
	}
	return count
}

// At is the set with a number, which must be less than their Count.
func At(elements, size int, number int64) (set uint64) {
	for element := elements - 1; size > 0; element-- {
		if lacking := Count(element, size); number >= lacking {
			set, size, number = set|1<<element, size-1, number-lacking
		}
	}
	return set
}
