// Package export writes, reads and checks exports: the JSON Lines files that hold
// a plan and its subtotals. docs/export-format.md defines them.
package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/big"

	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
)

const (
	formatName    = "nqueens-export"
	formatVersion = 1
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
}

type headerPart struct {
	Pass        int         `json:"pass"`
	Kind        search.Kind `json:"kind"`
	Coefficient int64       `json:"coefficient"`
	Tasks       int64       `json:"tasks"`
}

func newHeader(plan *search.Plan, shard store.Shard) header {
	h := header{
		Format: formatName, FormatVersion: formatVersion, Spec: plan.Spec(),
		Fingerprint: plan.Fingerprint(), Tasks: plan.Tasks(), Divisor: plan.Divisor(),
	}
	for _, part := range plan.Parts() {
		h.Parts = append(h.Parts, headerPart{part.Pass, part.Kind, part.Coefficient, part.Tasks})
	}
	if shard != (store.Shard{}) {
		h.Shard = fmt.Sprintf("%d/%d", shard.Index, shard.Count)
	}
	return h
}

// taskLine has pointers where a missing field must not pass for 0.
type taskLine struct {
	Task  *int64  `json:"task"`
	Count *string `json:"count"`
	Part  *int    `json:"part"`
	Origin
	CPUSeconds float32 `json:"cpu_seconds"`
}

// Origin says who computed a subtotal.
type Origin struct {
	Host   string `json:"host"`
	Kernel string `json:"kernel"`
	Build  string `json:"build"`
}

// Subtotal is one task's count.
type Subtotal struct {
	Task  int64
	Count *big.Int
	Origin
	CPUSeconds float32
}

// Writer writes one export. It is complete only after Flush.
type Writer struct {
	plan    *search.Plan
	buffer  *bufio.Writer
	encoder *json.Encoder
}

// NewWriter starts an export of a whole run, or with a shard that is not zero, of that shard.
func NewWriter(w io.Writer, plan *search.Plan, shard store.Shard) (*Writer, error) {
	buffer := bufio.NewWriterSize(w, 64<<10)
	writer := &Writer{plan: plan, buffer: buffer, encoder: json.NewEncoder(buffer)}
	return writer, writer.encoder.Encode(newHeader(plan, shard))
}

// Write adds a task's line.
func (w *Writer) Write(s Subtotal) error {
	count, part := s.Count.String(), w.plan.PartOf(s.Task)
	return w.encoder.Encode(taskLine{Task: &s.Task, Count: &count, Part: &part, Origin: s.Origin, CPUSeconds: s.CPUSeconds})
}

// Flush writes out what is buffered.
func (w *Writer) Flush() error { return w.buffer.Flush() }
