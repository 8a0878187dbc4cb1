// Package export writes, reads and checks exports: the JSON Lines files that hold
// a plan and its subtotals. docs/spec/export-format.md defines them.
package export

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/big"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const (
	formatName    = "nqueens-export"
	formatVersion = 1
	// mostBeside is how many answers a line may list as confirming, and as outvoted.
	mostBeside = 100
)

// header is an export's first line. Everything after Spec follows from it, and
// is there to be checked, and so that a reader can sum without making the plan.
type header struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"format_version"`
	search.Spec
	Fingerprint string       `json:"fingerprint"`
	Tasks       int64        `json:"tasks"`
	Parts       []headerPart `json:"parts"`
	Divisor     int64        `json:"divisor"`
	Shard       string       `json:"shard,omitempty"`
	doubts
}

type headerPart struct {
	Pass        int         `json:"pass"`
	Kind        search.Kind `json:"kind"`
	Coefficient int64       `json:"coefficient"`
	Tasks       int64       `json:"tasks"`
}

func newHeader(plan *search.Plan, shard model.Shard) header {
	h := header{
		Format: formatName, FormatVersion: formatVersion, Spec: plan.Spec(),
		Fingerprint: plan.Fingerprint(), Tasks: plan.Tasks(), Divisor: plan.Divisor(),
	}
	for _, part := range plan.Parts() {
		h.Parts = append(h.Parts, headerPart{part.Pass, part.Kind, part.Coefficient, part.Tasks})
	}
	if shard != (model.Shard{}) {
		h.Shard = fmt.Sprintf("%d/%d", shard.Index, shard.Count)
	}
	return h
}

// taskLine has pointers where a missing field must not pass for 0.
type taskLine struct {
	Task  *int64  `json:"task"`
	Count *string `json:"count"`
	Part  *int    `json:"part"`
	Witness
	Checksum     *string      `json:"checksum,omitempty"`
	ConfirmedBy  []Witness    `json:"confirmed_by"`
	Outvoted     []claimEntry `json:"outvoted,omitempty"`
	RecountDue   bool         `json:"recount_due,omitempty"`
	SpotCheckDue bool         `json:"spot_check_due,omitempty"`
}

type claimEntry struct {
	Count *string `json:"count"`
	Witness
	Checksum *string `json:"checksum,omitempty"`
}

// Origin says who computed a subtotal.
type Origin struct {
	Host   string `json:"host"`
	Kernel string `json:"kernel"`
	Build  string `json:"build"`
	Card   string `json:"card,omitempty"`
}

// Witness is one count of a task, without its result.
type Witness struct {
	Origin
	CPUSeconds float32 `json:"cpu_seconds"`
}

// Claim is one count of a task.
type Claim struct {
	Count *big.Int
	Witness
	Checksum string // empty if it never had one
}

// Subtotal is one task's line.
type Subtotal struct {
	Task int64
	Claim
	Evidence
	// RecountDue means that the run wanted it counted again before there could be a total, and
	// SpotCheckDue that it wanted that done by a machine of one's own.
	RecountDue, SpotCheckDue bool
}

// Evidence is the other counts of a task.
type Evidence struct {
	ConfirmedBy []Witness
	Outvoted    []Claim
}

// Writer writes one export. It is complete only after Flush.
type Writer struct {
	plan    *search.Plan
	buffer  *bufio.Writer
	encoder *json.Encoder
}

// NewWriter starts an export of a whole run, or with a shard that is not zero, of that shard.
func NewWriter(w io.Writer, plan *search.Plan, shard model.Shard) (*Writer, error) {
	return newWriter(w, plan, newHeader(plan, shard))
}

func newWriter(w io.Writer, plan *search.Plan, h header) (*Writer, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	writer := &Writer{plan: plan, buffer: buffer, encoder: json.NewEncoder(buffer)}
	return writer, writer.encoder.Encode(h)
}

// Write adds a task's line, or several if one cannot hold its evidence.
func (w *Writer) Write(s Subtotal) error {
	if len(s.ConfirmedBy) > mostBeside || len(s.Outvoted) > mostBeside {
		first, rest, confirming, lost := s, s, len(s.ConfirmedBy)/2, len(s.Outvoted)/2
		first.Evidence, rest.Evidence = Evidence{s.ConfirmedBy[:confirming], s.Outvoted[:lost]}, Evidence{s.ConfirmedBy[confirming:], s.Outvoted[lost:]}
		return cmp.Or(w.Write(first), w.Write(rest))
	}
	line := taskLine{
		Task: &s.Task, Count: new(s.Count.String()), Part: new(w.plan.PartOf(s.Task)), Witness: s.Witness, Checksum: s.checksumField(),
		ConfirmedBy: append([]Witness{}, s.ConfirmedBy...), RecountDue: s.RecountDue, SpotCheckDue: s.SpotCheckDue,
	}
	for _, lost := range s.Outvoted {
		line.Outvoted = append(line.Outvoted, lost.entry())
	}
	return w.encoder.Encode(line)
}

func (c Claim) entry() claimEntry {
	return claimEntry{new(c.Count.String()), c.Witness, c.checksumField()}
}

func (c Claim) checksumField() *string {
	if c.Checksum == "" {
		return nil
	}
	return &c.Checksum
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.buffer.Flush() }
