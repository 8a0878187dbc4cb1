package model

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nqueens/nqueens/search"
)

// GatewayKernel is the kernel of every answer from a borrowed machine. What its token says of
// the kernel cannot be checked, and must never make one of its answers confirm another.
const GatewayKernel search.Kernel = "gateway"

// Borrowed reports whether the answer came from a token that is not one's own.
func (a Answer) Borrowed() bool { return a.Kernel == GatewayKernel }

// Labels is what a token's worker says of itself. A borrowed answer keeps it all in its Build.
type Labels struct {
	Build   string
	Kernel  search.Kernel
	Machine string
}

const unknownLabel = "unknown"

func (l Labels) String() string {
	return fmt.Sprintf("%s (%s on %s)", cmp.Or(l.Build, unknownLabel), cmp.Or(l.Kernel, unknownLabel), cmp.Or(l.Machine, unknownLabel))
}

// The first match is the shortest, so that nothing of the machine's name is ever taken for the rest.
var labelsPattern = regexp.MustCompile(`^(.*?) \((.*?)(?: on (.*))?\)$`)

// ParseLabels reads the Build of a borrowed answer.
func ParseLabels(build string) Labels {
	if match := labelsPattern.FindStringSubmatch(build); match != nil {
		return Labels{match[1], search.Kernel(match[2]), match[3]}
	}
	return Labels{Build: build}
}

// PublicBuild is the answer's Build without the name of a volunteer's machine.
func (a Answer) PublicBuild() string {
	if a.Borrowed() {
		if labels := ParseLabels(a.Build); labels.Machine != "" {
			return fmt.Sprintf("%s (%s)", labels.Build, labels.Kernel)
		}
	}
	return a.Build
}

// OwnHost names a machine that works under a token of one's own.
func OwnHost(token, machine string) string { return token + "/" + cmp.Or(machine, unknownLabel) }

// Under reports whether a host is a token, or one of its machines.
func Under(host, token string) bool {
	rest, found := strings.CutPrefix(host, token)
	return found && (rest == "" || rest[0] == '/')
}

// MinuteLayout writes the time at which something expires.
const MinuteLayout = "2006-01-02 15:04 MST"

// Token is the identity of some machines that work through a gateway.
type Token struct {
	Name string // the host on its answers, unless it is Own
	// Own means that the organiser owns or rents its machines. Each is then a host, and is believed.
	Own       bool
	ID        string
	Hash      string
	TicketKey string
	CreatedAt time.Time
	RevokedAt time.Time // zero unless it was
	ExpiresAt time.Time // zero for never

	// The rest is filled in by Tokens. Tasks and CPUSeconds are of its accepted answers, in all runs.
	Tasks      int64
	CPUSeconds float64
	Distrusted bool
	Expired    bool // by the database's clock
}

// Revoked reports whether the token has been.
func (t Token) Revoked() bool { return !t.RevokedAt.IsZero() }

// Valid reports whether the token still lets a worker in.
func (t Token) Valid() bool { return !t.Revoked() && !t.Expired }

// Loan is the terms on which a token's worker gets a job.
type Loan struct {
	Token     Token
	Process   string
	Host      string
	Period    time.Duration // after which the job is overdue
	Allowance int64         // how many jobs the token may hold
}
