package export

import "fmt"

// Fault is a kind of thing that can be wrong with a set of exports.
type Fault string

// The faults. Their names appear in audit's JSON.
const (
	Unreadable  Fault = "unreadable"
	Malformed   Fault = "malformed"
	CutOff      Fault = "cut-off"
	Damaged     Fault = "damaged"
	Unconfirmed Fault = "unconfirmed"
	InQuestion  Fault = "in-question"
	MixedPlans  Fault = "mixed-plans"
	Conflict    Fault = "conflict"
	Gap         Fault = "gap"
	Recounted   Fault = "recount"
	BadTotal    Fault = "total"
)

// Finding is one fault, with the place or task that it concerns where there is one.
type Finding struct {
	Fault Fault `json:"fault"`
	place
	Task    *int64 `json:"task,omitempty"`
	Message string `json:"message"`
}

func (f Finding) String() string {
	if f.File == "" {
		return f.Message
	}
	return f.place.String() + ": " + f.Message
}

type place struct {
	File string `json:"file,omitempty"`
	Line int64  `json:"line,omitempty"`
}

func (p place) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// A wholly wrong file would otherwise bring a finding for every line.
const maxFindingsPerFault = 20

// Findings keeps the first few findings of each fault, and counts the rest.
type Findings struct {
	Listed  []Finding
	Omitted int64
	byFault map[Fault]int
}

// OnlyDamage reports whether every finding, if there are any, is a count that does not match its checksum.
func (f *Findings) OnlyDamage() bool { return f.byFault[Damaged] == len(f.Listed) }

func (f *Findings) add(finding Finding) {
	if f.byFault == nil {
		f.byFault = map[Fault]int{}
	}
	if f.byFault[finding.Fault] == maxFindingsPerFault {
		f.Omitted++
		return
	}
	f.byFault[finding.Fault]++
	f.Listed = append(f.Listed, finding)
}
