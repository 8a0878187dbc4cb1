package export

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"math/big"
	"slices"
	"sort"
	"time"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// Ledger holds what a set of exports says. Its memory follows the answers read,
// 24 bytes each, and never the size that a header claims.
type Ledger struct {
	// Plan is that of the first good header, and nil if there was none.
	Plan     *search.Plan
	Findings Findings
	// Files is those that were read to their end.
	Files []File
	// Tasks is the number of different tasks read, and Repeats the number of lines that said the same again.
	Tasks, Repeats int64
	coordinator.Hearsay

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
	rivalPlaces map[string]place
	// tried is the tasks that were recounted, and recounted those of them that agreed. Both ascend.
	tried, recounted []int64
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

// entry is one answer.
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
	spotCheckDue
	contradicted // even if its rival has gone
	beside       // it is not the line's own count
)

func (l *Ledger) record(task int64, c Claim, flags entryFlags) {
	origin, known := l.originIDs[c.Origin]
	if !known {
		origin = uint32(len(l.origins))
		l.origins, l.originIDs[c.Origin] = append(l.origins, c.withCard()), origin
	}
	e := entry{count: c.Count.Uint64(), line: uint32(l.lines), origin: origin, cpuSeconds: c.CPUSeconds, offset: uint16(task % pageTasks), flags: flags}
	if !c.Count.IsUint64() {
		e.flags, e.count = e.flags|wide, uint64(len(l.wideCounts))
		l.wideCounts = append(l.wideCounts, c.Count)
	}
	if c.Checksum != "" {
		e.flags |= hasChecksum
	}
	l.pages[task/pageTasks] = append(l.pages[task/pageTasks], e)
}

// withCard fills in the card where a file says only that the kernel is a card's.
func (o Origin) withCard() Origin {
	kernel := search.Kernel(o.Kernel)
	if kernel == model.GatewayKernel {
		kernel = model.ParseLabels(o.Build).Kernel
	}
	o.Card = model.CardOf(kernel, o.Card)
	return o
}

// countTasks also puts each page in order.
func (l *Ledger) countTasks() {
	for _, page := range l.pages {
		slices.SortStableFunc(page, func(a, b entry) int { return cmp.Compare(a.offset, b.offset) })
	}
	for task, entries := range l.byTask() {
		if l.Tasks++; len(entries) > mostAnswers && distinct(entries) > mostAnswers {
			l.Findings.add(Finding{Fault: Malformed, place: l.place(entries[mostAnswers]), Task: &task,
				Message: fmt.Sprintf("task %d has more than %d different answers", task, mostAnswers)})
		}
		for _, e := range entries[1:] {
			if (e.flags|entries[0].flags)&beside == 0 && l.count(e).Cmp(l.count(entries[0])) == 0 {
				l.Repeats++
			}
		}
	}
}

func distinct(entries []entry) int {
	seen := map[entry]bool{}
	for _, e := range entries {
		seen[entry{count: e.count, origin: e.origin}] = true
	}
	return len(seen)
}

// HasHost reports whether a host gave any answer.
func (l *Ledger) HasHost(host string) bool {
	return slices.ContainsFunc(l.origins, func(o Origin) bool { return o.Host == host })
}

func (l *Ledger) count(e entry) *big.Int {
	if e.flags&wide != 0 {
		return l.wideCounts[e.count]
	}
	return new(big.Int).SetUint64(e.count)
}

func (l *Ledger) answer(task int64, e entry) model.Answer {
	origin := l.origins[e.origin]
	a := model.Answer{
		Task: task, Origin: model.FromImport, Subtotal: l.count(e), Host: origin.Host, Kernel: search.Kernel(origin.Kernel), Build: origin.Build, Card: origin.Card,
		CPU: time.Duration(math.Round(float64(e.cpuSeconds) * float64(time.Second))),
	}
	switch {
	case e.flags&contradicted != 0:
		a.Verdict = model.Disputed
	case e.flags&spotCheckDue != 0:
		a.Check = model.OwedByOwn
	case e.flags&recountDue != 0:
		a.Check = model.Owed
	}
	return a
}

// judged is the union of a task's answers, with their verdicts. They have no checksums, since those matched when they were read.
func (l *Ledger) judged(task int64, entries []entry) (answers []model.Answer) {
	for _, e := range entries {
		if answers = rules.Unite(answers, l.answer(task, e)); len(answers) > mostAnswers {
			break
		}
	}
	if _, recounted := slices.BinarySearch(l.recounted, task); recounted {
		answers = append(answers, auditorsAnswer(answers))
	}
	rules.Judge(answers)
	return answers
}

// Answers yields, for each task in order, all that the files say of it.
func (l *Ledger) Answers() iter.Seq[[]model.Answer] {
	return func(yield func([]model.Answer) bool) {
		for task, entries := range l.byTask() {
			var answers []model.Answer
			for _, e := range entries {
				a := l.answer(task, e)
				if e.flags&hasChecksum != 0 {
					a.Checksum = model.Checksum(l.Plan.Fingerprint(), task, a.Subtotal)
				}
				answers = rules.Unite(answers, a)
			}
			if !yield(answers) {
				return
			}
		}
	}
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
