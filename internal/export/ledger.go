package export

import (
	"cmp"
	"iter"
	"maps"
	"math/big"
	"slices"
	"sort"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Ledger holds what a set of exports says. Its memory follows the lines read,
// about 24 bytes each and what they say of recounts, and never the size that a header claims.
type Ledger struct {
	// Plan is that of the first good header, and nil if there was none.
	Plan     *search.Plan
	Findings Findings
	// Files is those that were read to their end.
	Files []File
	// Tasks is the number of different tasks read, and Repeats the number of lines that said the same again.
	Tasks, Repeats int64

	planSpec   search.Spec // as written in the header at planPlace
	planPlace  place
	shardCount int64 // the K of the first header that names a shard
	abandoned  bool  // some file was not read to its end, so a gap proves nothing

	files       []fileSpan
	lines       int64
	pages       map[int64][]entry
	wideCounts  []*big.Int
	origins     []Origin
	originIDs   map[Origin]uint32
	evidence    map[uint32]Evidence // by line, where it has any
	recounted   []int64             // ascending
	inQuestion  *Finding            // what a header says against its own total
	questioning bool                // the last header read says that
	disputes    [][]model.Answer    // that the headers list as open
}

// File is a file that was read, and the hash of its bytes.
type File struct {
	Name   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// fileSpan maps the line numbers of entries, which run on through all files, back to one file.
type fileSpan struct {
	name        string
	linesBefore int64
}

// Entries are kept in pages of neighbouring tasks, so that no one slice has to grow to millions.
const pageTasks = 1 << 12

type entry struct {
	count      uint64 // or if wide, an index in wideCounts
	line       uint32
	origin     uint32
	cpuSeconds float32
	offset     uint16 // of the task in its page
	flags      entryFlags
}

type entryFlags uint8

const (
	wide entryFlags = 1 << iota
	hasChecksum
	recountDue
	questioned // by its header
)

func (l *Ledger) record(s Subtotal) {
	origin, known := l.originIDs[s.Origin]
	if !known {
		origin = uint32(len(l.origins))
		l.origins, l.originIDs[s.Origin] = append(l.origins, s.Origin), origin
	}
	e := entry{count: s.Count.Uint64(), line: uint32(l.lines), origin: origin, cpuSeconds: s.CPUSeconds, offset: uint16(s.Task % pageTasks)}
	if !s.Count.IsUint64() {
		e.flags, e.count = wide, uint64(len(l.wideCounts))
		l.wideCounts = append(l.wideCounts, s.Count)
	}
	if s.Checksum != "" {
		e.flags |= hasChecksum
	}
	if s.RecountDue {
		e.flags |= recountDue
	}
	if l.questioning {
		e.flags |= questioned
	}
	if len(s.ConfirmedBy)+len(s.Outvoted) > 0 {
		l.evidence[e.line] = s.Evidence
	}
	l.pages[s.Task/pageTasks] = append(l.pages[s.Task/pageTasks], e)
}

// HasHost reports whether a host made any line's subtotal.
func (l *Ledger) HasHost(host string) bool {
	return slices.ContainsFunc(l.origins, func(o Origin) bool { return o.Host == host })
}

func (l *Ledger) count(e entry) *big.Int {
	if e.flags&wide != 0 {
		return l.wideCounts[e.count]
	}
	return new(big.Int).SetUint64(e.count)
}

func (l *Ledger) subtotal(task int64, e entry) Subtotal {
	s := Subtotal{Task: task, Evidence: l.evidence[e.line], RecountDue: e.flags&(recountDue|questioned) != 0}
	s.Count, s.Origin, s.CPUSeconds = l.count(e), l.origins[e.origin], e.cpuSeconds
	if e.flags&hasChecksum != 0 { // it matched when it was read
		s.Checksum = model.Checksum(l.Plan.Fingerprint(), task, s.Count)
	}
	return s
}

func (l *Ledger) place(e entry) place {
	line := int64(e.line)
	file := l.files[sort.Search(len(l.files), func(i int) bool { return l.files[i].linesBefore >= line })-1]
	return place{File: file.name, Line: line - file.linesBefore}
}

// byTask yields each task that was read, ascending, with its entries in the order read.
func (l *Ledger) byTask() iter.Seq2[int64, []entry] {
	return func(yield func(int64, []entry) bool) {
		for _, number := range slices.Sorted(maps.Keys(l.pages)) {
			page := l.pages[number]
			slices.SortFunc(page, func(a, b entry) int {
				return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.line, b.line))
			})
			for len(page) > 0 {
				same := 1
				for same < len(page) && page[same].offset == page[0].offset {
					same++
				}
				if !yield(number*pageTasks+int64(page[0].offset), page[:same]) {
					return
				}
				page = page[same:]
			}
		}
	}
}

// Subtotals yields the first subtotal read for each task, ascending.
func (l *Ledger) Subtotals() iter.Seq[Subtotal] {
	return func(yield func(Subtotal) bool) {
		for task, entries := range l.byTask() {
			if !yield(l.subtotal(task, entries[0])) {
				return
			}
		}
	}
}
