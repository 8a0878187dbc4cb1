package parity

import (
	"context"
	"errors"
	"fmt"
	"runtime"
)

// knownTiles has the count of knownTile for each n. The plain kernel made them, and they
// only ever check an answer.
var knownTiles = [2*maxLines + 1]uint64{
	14: 777, 15: 2168, 16: 4855, 17: 11377, 18: 11659, 19: 28820, 20: 84595,
	21: 3641, 22: 9373, 23: 36862, 24: 54620, 25: 25002, 26: 86777, 27: 185179,
	28: 461166, 29: 3225451, 30: 6503080, 31: 7126657, 32: 54032085,
}

const smallestKnownTile = 14

// knownTile is a few of an empty board's states, spread over its balanced sets. Its nodes
// and lists are as large as those of real work, but few column sets lead to its Co.
func knownTile(n int) tile {
	open := make([]uint32, n)
	for row := range open {
		open[row] = uint32(1<<n - 1)
	}
	b, size := newBoard(open), (n+1)/4
	some := func(parity, count int) (sets []set) {
		all := b.rowSets(parity)[size+n%2*(1-parity)]
		count = min(count, len(all))
		for i := range count {
			sets = append(sets, all[(2*i+1)*len(all)/(2*count)])
		}
		return sets
	}
	// Up to n=24 there is an Re for each lane.
	re, ro, co := 9, 2, 3
	switch {
	case n <= 20:
		re, ro, co = 64, 9, 20
	case n <= 24:
		re = 64
	}
	return tile{board: b, rule: asymmetric{}, evenCols: some(even, 1)[0], evenRows: some(even, re), oddRows: some(odd, ro), oddCols: some(odd, co)}
}

// Check has each card, or each engine of a vector kernel, count a known tile of the split's size, once for
// each size. Small boards never reach the code for wide nodes, long lists and large counts.
func (s *Solver) Check(ctx context.Context, split *Split) error {
	n := max(split.board.n, smallestKnownTile)
	if s.cards != nil {
		return s.cards.check(ctx, n)
	}
	k, isVector := s.kernel.(*vectorKernel)
	if !isVector || s.checked>>n&1 == 1 {
		return nil
	}
	defer runtime.KeepAlive(k.workspace)
	t := knownTile(n)
	k.stop = ctx.Done()
	for index, e := range k.engines {
		if !e.takes(t) {
			continue
		}
		got, exact := e.count(k.workspace, t)
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := compareKnown(fmt.Sprint("engine ", index+1), n, got); exact && err != nil {
			return err
		}
	}
	s.checked |= 1 << n
	return nil
}

func compareKnown(counter string, n int, got uint128) error {
	if got != (uint128{low: knownTiles[n]}) {
		return fmt.Errorf("%w: %s counts %v for a known piece of n=%d, not %d", ErrSelfCheck, counter, got.big(), n, knownTiles[n])
	}
	return nil
}

// ErrSelfCheck means that the build or the processor gave a wrong answer to a known question.
var ErrSelfCheck = errors.New("the self-check failed")
