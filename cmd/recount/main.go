// Recount recounts one task of an export of an empty board by the parity method, on every core:
//
//	go run ./cmd/recount EXPORT TASK
//
// It prints the subtotal, and exits 1 if the export has another. It follows docs/spec/plan.md, in that
// page's words, and shares no code with nqueens. This file is all that Q(n) takes in plan version 1;
// rolled.go adds version 3, and turned.go the half-turn and quarter-turn solutions.
package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"math/big"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "recount:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout, stderr io.Writer) error {
	if len(args) != 2 {
		return errors.New("usage: recount EXPORT TASK")
	}
	task, err := strconv.ParseUint(strings.TrimSpace(args[1]), 10, 64)
	if err != nil {
		return fmt.Errorf("the task must be a whole number from 0 up, not %q", args[1])
	}
	header, claims, err := read(args[0], task)
	if err != nil {
		return err
	}
	pieces, err := header.pieces(task)
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	subtotal := sum(pieces)
	fmt.Fprintln(stdout, subtotal)
	if len(claims) == 0 {
		fmt.Fprintf(stderr, "The export has no subtotal of task %d to compare with.\n", task)
	}
	for _, claim := range claims {
		if claim.Count != subtotal.String() {
			return fmt.Errorf("%s has the subtotal %q for task %d, but it recounts to %v", args[0], claim.Count, task, subtotal)
		}
	}
	return nil
}

// line is a header, a task line, an open dispute or one of its answers.
type line struct {
	Format, Fingerprint, Method string
	FormatVersion               int `json:"format_version"`
	PlanVersion                 int `json:"plan_version"`
	N                           int
	Queens, Blocked             []struct{}
	Parts                       []part
	OpenDisputes                []line `json:"open_disputes"`
	Answers                     []line
	Task                        *uint64
	Count                       string
}

type part struct {
	Pass   int
	Kind   string
	Chunks uint32 `json:"tasks"`
}

// read gives an export's header, and its answers for one task.
func read(path string, task uint64) (header line, claims []line, err error) {
	file, err := os.Open(path)
	if err != nil {
		return header, nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return header, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<20)
	for number := 1; err == nil && lines.Scan(); number++ {
		next, data := line{}, bytes.Trim(lines.Bytes(), "\ufeff \t\r")
		if len(data) == 0 {
			continue
		}
		switch err = json.Unmarshal(data, &next); {
		case err != nil:
			err = fmt.Errorf("line %d is not a line of an export in UTF-8: %w", number, err)
		case header.Format == "":
			header = next
		case next.Format != "" && next.Fingerprint != header.Fingerprint:
			err = fmt.Errorf("line %d is the header of another plan", number)
		}
		for _, l := range append(next.OpenDisputes, next) {
			if l.Task != nil && *l.Task == task {
				claims = append(claims, pick(l.Answers == nil, []line{l}, l.Answers)...)
			}
		}
	}
	if err = errors.Join(err, lines.Err()); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return header, claims, err
}

// A piece counts some of a chunk's solutions, with their weights.
type piece func() uint64

// pieces finds a task's chunk. The header's number of chunks serves as W, since it gives the same tiles.
func (h line) pieces(task uint64) (iter.Seq[piece], error) {
	var tasks uint64
	for _, p := range h.Parts {
		tasks += uint64(p.Chunks)
	}
	switch {
	case h.Format != "nqueens-export":
		return nil, errors.New("it does not start with the header of an export")
	case h.FormatVersion < 1 || h.FormatVersion > 2 || h.PlanVersion < 1 || h.PlanVersion > 3:
		return nil, fmt.Errorf("it has format %d and plan version %d, and recount knows formats 1 and 2 and versions 1 to 3", h.FormatVersion, h.PlanVersion)
	case h.Method != "parity" || len(h.Queens)+len(h.Blocked) > 0:
		return nil, errors.New("recount is for empty boards by the parity method; use nqueens audit")
	case task >= tasks:
		return nil, fmt.Errorf("there is no task %d: the plan has %d, numbered from 0", task, tasks)
	}
	chunk, parts := shuffle(task, tasks), h.Parts
	for ; chunk >= uint64(parts[0].Chunks); parts = parts[1:] {
		chunk -= uint64(parts[0].Chunks)
	}
	p, n, turned := parts[0], h.N, h.PlanVersion >= 2 && h.N >= 4
	switch {
	case p.Kind == "all" && h.PlanVersion == 3 && n >= 2 && n <= 32 && n%2 == 0:
		return p.rolled(n, chunk), nil
	case p.Kind == "all" && n >= 1 && n <= 32:
		return p.tiles(p.whole(n), pick(n <= 28, 128, 64), chunk), nil
	case p.Kind == "half-turn" && turned && n <= 48 && n%2 == 1:
		return p.tiles(p.foldedOdd(n), 256, chunk), nil
	case p.Kind == "half-turn" && turned && n <= 48:
		return p.tiles(p.foldedEven(n), 512, chunk), nil
	case p.Kind == "quarter-turn" && turned && n <= 69:
		return p.cores(n, chunk), nil
	}
	return nil, fmt.Errorf("task %d is neither tiles nor cores (%s, n=%d, plan version %d); use nqueens audit", task, p.Kind, n, h.PlanVersion)
}

func shuffle(t, tasks uint64) uint64 {
	h := (bits.Len64(tasks-1) + 1) / 2
	for mask := uint64(1)<<h - 1; ; {
		left, right := t>>h, t&mask
		for round := range uint64(4) {
			x := 4*right + round + 0x9e3779b97f4a7c15
			x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
			x = (x ^ x>>27) * 0x94d049bb133111eb
			left, right = right, left^(x^x>>31)&mask
		}
		if t = left<<h | right; t < tasks {
			return t
		}
	}
}

func sum(pieces iter.Seq[piece]) *big.Int {
	total, cores := new(big.Int), make(chan struct{}, runtime.GOMAXPROCS(0))
	var lock sync.Mutex
	var running sync.WaitGroup
	for count := range pieces {
		cores <- struct{}{}
		running.Go(func() {
			value := new(big.Int).SetUint64(count())
			lock.Lock()
			defer lock.Unlock()
			total.Add(total, value)
			<-cores
		})
	}
	running.Wait()
	return total
}

type set = uint64

// A move is the columns and diagonals that a queen takes.
type move struct{ columns, sums, differences set }

// tally counts the ways to make one move from each list with no line taken twice, by the columns that they take.
func tally(lists [][]move, taken move, counts map[set]uint64) {
	if len(lists) == 0 {
		counts[taken.columns]++
		return
	}
	for _, m := range lists[0] {
		if m.columns&taken.columns|m.sums&taken.sums|m.differences&taken.differences == 0 {
			tally(lists[1:], move{m.columns | taken.columns, m.sums | taken.sums, m.differences | taken.differences}, counts)
		}
	}
}

// A grid has so many rows of n cells, and gives each cell's move, if a queen may stand there.
type grid struct {
	n, rows int
	at      func(r, c int) (move, bool)
}

func square(n int) grid {
	return grid{n, n, func(r, c int) (move, bool) { return move{1 << c, 1 << (r + c), 1 << (r - c + n - 1)}, true }}
}

// solutions sums the weights of the solutions whose black queens have these rows, and of the columns
// in decided just those in columns. The colours share no diagonal, so they are counted apart and multiplied.
func (g grid) solutions(rows, decided, columns set, weight func(blackColumns set) uint64) (total uint64) {
	var lists [2][][]move // black, white
	for r := range g.rows {
		colour, list := int(^rows>>r&1), []move{}
		for c := (r + colour) % 2; c < g.n; c += 2 {
			if m, open := g.at(r, c); open && m.columns&pick(colour == 0, decided&^columns, columns) == 0 {
				list = append(list, m)
			}
		}
		lists[colour] = append(lists[colour], list)
	}
	counts := [2]map[set]uint64{{}, {}}
	for colour, counts := range counts {
		slices.SortStableFunc(lists[colour], func(a, b []move) int { return len(a) - len(b) }) // only for speed
		tally(lists[colour], move{}, counts)
	}
	for black, count := range counts[0] {
		total += count * counts[1][black^(1<<g.rows-1)] * weight(black)
	}
	return total
}

// A sheet is the kept Re and Ro of one Ce, which are cut into tiles, and the way to count a pair of them.
type sheet struct {
	res, ros []set
	count    func(re, ro set) uint64
}

func (p part) tiles(sheets iter.Seq[sheet], side int, chunk uint64) iter.Seq[piece] {
	for ; side > 1; side /= 2 {
		tiles := 0
		for s := range sheets {
			tiles += (len(s.res) + side - 1) / side * ((len(s.ros) + side - 1) / side)
		}
		if tiles >= int(p.Chunks) {
			break
		}
	}
	return func(yield func(piece) bool) {
		var number uint64
		for s := range sheets {
			for res := range slices.Chunk(s.res, side) {
				for ros := range slices.Chunk(s.ros, side) {
					for i := 0; number%uint64(p.Chunks) == chunk && i < len(res)*len(ros); i++ {
						yield(func() uint64 { return s.count(res[i/len(ros)], ros[i%len(ros)]) })
					}
					number++
				}
			}
		}
	}
}

func (p part) whole(n int) iter.Seq[sheet] {
	var lists [2]list
	for line := range (n + 1) / 2 {
		for _, l := range slices.Compact([]int{line, n - 1 - line}) {
			lists[l%2] = append(lists[l%2], l)
		}
	}
	even, odd, all := lists[0], lists[1], set(1)<<len(lists[0])-1
	mirror := func(s set) set { return even.set(bits.Reverse64(even.lines(s)) >> (64 - n)) }
	return func(yield func(sheet) bool) {
		for a := n % 2; a <= pick(n%2 == 1, len(even), n/4); a++ {
			evens, odds := sets(len(even), a), sets(len(odd), a-n%2)
			if n%2 == 1 {
				evens = filter(evens, func(s set) bool { return !p.before(mirror(s), s) })
			}
			for _, ce := range evens {
				kept := func(s set) bool { return !p.before(s, ce) && (n%2 == 1 || 4*a < n || !p.before(all^s, ce)) }
				ties := func(s set) bool { return s == ce || all^s == ce }
				count := func(re, ro set) uint64 {
					return square(n).solutions(even.lines(re)|odd.lines(ro), even.lines(all), even.lines(ce), func(columns set) uint64 {
						if n%2 == 1 {
							return f(ce == mirror(ce)) * f(re == mirror(re)) * f(re == ce)
						}
						co := odd.set(columns)
						return pick(kept(co), 2*f(ties(co))*f(ties(re) || ties(ro)), 0)
					})
				}
				if res := filter(evens, kept); kept(ce) {
					yield(sheet{res, pick(n%2 == 1, odds, res), count})
				}
			}
		}
	}
}

// A list gives each bit of a set its line.
type list []int

func (l list) lines(s set) (lines set) {
	for i, line := range l {
		lines |= s >> i & 1 << line
	}
	return lines
}

func (l list) set(lines set) (s set) {
	for i, line := range l {
		s |= lines >> line & 1 << i
	}
	return s
}

// sets lists the sets of a size among so many bits, in ascending order.
func sets(among, size int) (all []set) {
	for s := range set(1) << among {
		if bits.OnesCount64(s) == size {
			all = append(all, s)
		}
	}
	return all
}

func filter(all []set, keep func(set) bool) []set {
	return slices.DeleteFunc(slices.Clone(all), func(s set) bool { return !keep(s) })
}

func (p part) before(x, y set) bool { return pick(p.Pass == 0, x > y, x < y) }

func f(holds bool) uint64 { return pick[uint64](holds, 1, 2) }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
