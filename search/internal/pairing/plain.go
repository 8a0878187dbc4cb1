package pairing

import "math/bits"

// Plain is the Counter that follows the definition, a pair at a time. It shares no search
// with Lists, so that it can check it.
type Plain struct {
	leastSum int
	stop     <-chan struct{}
	taken    [MaxN]bool
}

func (p *Plain) pairings(s *Split, core uint64, stop <-chan struct{}) uint64 {
	p.leastSum, p.stop = s.leastSum, stop
	outer, low := s.outer(core)
	return p.pair(outer, low, core)
}

// pair pairs off some distances, of which the low ones may not lead a pair, and then the core.
func (p *Plain) pair(left, low, core uint64) (count uint64) {
	const distancesBetweenStops = 12
	switch {
	case left == 0 && core == 0:
		return 1
	case left == 0:
		return p.pair(core, 0, 0)
	case 2*bits.OnesCount64(left&low) > bits.OnesCount64(left):
		return 0
	case bits.OnesCount64(left) > distancesBetweenStops:
		select {
		case <-p.stop:
			return 0
		default:
		}
	}
	i := bits.Len64(left) - 1
	for partners := left ^ 1<<i; partners != 0; partners &= partners - 1 {
		j := bits.TrailingZeros64(partners)
		if sum, difference := i+j+p.leastSum, i-j; !p.taken[sum] && !p.taken[difference] {
			p.taken[sum], p.taken[difference] = true, true
			count += p.pair(left^1<<i^1<<j, low, core)
			p.taken[sum], p.taken[difference] = false, false
		}
	}
	return count
}
