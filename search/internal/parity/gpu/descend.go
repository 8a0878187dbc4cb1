package gpu

import (
	"context"
	"errors"
	"slices"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// mostJobs is how many one launch may have.
const mostJobs = 4096

// A warp makes several lists in turn once there are enough warps to fill a card many times.
const enoughWarps, mostListsForAWarp = 1 << 14, 4

// group is the nodes of one start and one waypoint: a list for each set of columns.
type group struct {
	start, waypoint int
	spans, nodes    uint32
}

func (s *search) run(ctx context.Context, free region) error {
	roots := make([]group, len(s.starts))
	for i := range roots {
		roots[i] = group{start: i, spans: rootSpan, nodes: 1}
	}
	return s.descend(ctx, 0, roots, free)
}

// descend fills one more row of some groups, and searches on. It takes as many at a time as
// have room, and a part of each list if one alone has not.
func (s *search) descend(ctx context.Context, filled int, groups []group, free region) error {
	height, l := uint64(len(s.levels)-1-filled), &s.levels[filled]
	if height == 0 {
		return s.finishAll(ctx, groups)
	}
	// These shares leave the lowest level, which is the largest, about half of what the tables leave.
	spans, slack := roundToLines(uint64(l.lists)), 2*lineNodes*uint64(l.lists)
	limit := free.start + max(min((free.end-free.start)/(height*height), s.levelNodes), 2*(spans+slack))
	if limit > free.end {
		return errors.New("too little of its memory is left for a level")
	}
	var jobs []job
	var made []group
	next := free.start
	searchOn := func() error {
		if err := s.launch(ctx, s.extend, l.step, jobs); err != nil {
			return err
		}
		for i := range made {
			made[i].nodes = jobs[i].kept
		}
		err := s.descend(ctx, filled+1, slices.DeleteFunc(made, func(g group) bool { return g.nodes == 0 }), region{next, free.end})
		jobs, made, next = jobs[:0], made[:0], free.start
		return err
	}
	for _, g := range groups {
		var partBits uint32
		room := func() uint64 { return spans + slack + roundToLines(uint64(g.nodes)*l.fanOut>>partBits) }
		for free.start+room() > limit {
			partBits++
		}
		for part := range uint32(1) << partBits {
			for _, branch := range s.branches(filled, g) {
				if next+room() > limit || len(jobs) == mostJobs {
					if err := searchOn(); err != nil {
						return err
					}
				}
				jobs = append(jobs, job{from: g.spans, part: part, partBits: partBits, row: branch.row, out: uint32(next), next: uint32(next + spans)})
				made = append(made, group{start: g.start, waypoint: branch.to, spans: uint32(next)})
				next += room()
			}
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	return searchOn()
}

// finishAll fills the last row that is placed, and counts the tails.
func (s *search) finishAll(ctx context.Context, groups []group) error {
	filled := len(s.levels) - 1
	var jobs []job
	for _, g := range groups {
		start := &s.starts[g.start]
		for _, branch := range s.branches(filled, g) {
			for _, t := range start.Route.leaves[branch.to] {
				out := (start.rowSetsBefore + t.rowSetsBefore) * s.goals
				jobs = append(jobs, job{from: g.spans, row: branch.row, out: out, tail: start.firstTail + t.index})
			}
		}
	}
	for some := range slices.Chunk(jobs, mostJobs) {
		if err := s.launch(ctx, s.finish, s.levels[filled].step, some); err != nil {
			return err
		}
	}
	return nil
}

// launch has the card do some jobs, and reads them back.
func (s *search) launch(ctx context.Context, function driver.Function, argument step, jobs []job) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	noteSiblings(jobs)
	sent := shared[job]{s.jobs.values[:copy(s.jobs.values, jobs)], s.jobs.address}
	argument.jobs = sent.address
	each := min(max(argument.lists*uint32(len(jobs))/enoughWarps, 1), mostListsForAWarp)
	sent.upload(s.stream)
	blocks := gridOf((argument.lists+each-1)/each, uint32(len(jobs)))
	blocks.SharedBytes = warpsInBlock * argument.sliceRoom * sliceCellBytes
	s.stream.Launch(function, blocks, bytesOf(argument))
	if function == s.extend {
		sent.download(s.stream)
	}
	err := s.stream.Wait()
	s.launches.Add(1)
	copy(jobs, sent.values)
	return err
}

func noteSiblings(jobs []job) {
	for eldest, end := 0, 0; eldest < len(jobs); eldest = end {
		for end < len(jobs) && jobs[end].from == jobs[eldest].from && jobs[end].part == jobs[eldest].part {
			end++
		}
		for i := eldest; i < end; i++ {
			jobs[i].eldest, jobs[i].siblings = uint32(eldest), uint32(end-eldest)
		}
	}
}
