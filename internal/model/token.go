package model

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/nqueens/nqueens/search"
)

// GatewayKernel is the kernel of every answer that came through a gateway. What a token says of
// its kernel cannot be checked, and must never make one of its answers confirm another.
const GatewayKernel search.Kernel = "gateway"

// Borrowed reports whether the answer came from a token.
func (a Answer) Borrowed() bool { return a.Kernel == GatewayKernel }

// BorrowedBuild is the build on a token's answer, which keeps all that the token says of itself.
func BorrowedBuild(build, kernel, machine string) string {
	const unknown = "unknown"
	return fmt.Sprintf("%s (%s on %s)", cmp.Or(build, unknown), cmp.Or(kernel, unknown), cmp.Or(machine, unknown))
}

// OnCard reports whether the answer came from a GPU, or its token says so.
func (a Answer) OnCard() bool {
	return a.Kernel == search.CUDA || a.Borrowed() && strings.Contains(a.Build, " ("+string(search.CUDA)+" on ")
}

// TimedKernel is the kernel by which to judge the answer's CPU time.
func (a Answer) TimedKernel() search.Kernel {
	if a.OnCard() {
		return search.CUDA
	}
	return a.Kernel
}

// Token is the identity of some borrowed machines.
type Token struct {
	Name      string // the host on its answers
	ID        string
	Hash      string
	TicketKey string
	CreatedAt time.Time
	RevokedAt time.Time // zero while it is valid

	// The rest is filled in by Tokens. Tasks and CPUSeconds are of its accepted answers, in all runs.
	Tasks      int64
	CPUSeconds float64
	Distrusted bool
}

// Revoked reports whether the token has been.
func (t Token) Revoked() bool { return !t.RevokedAt.IsZero() }

// Loan is the terms on which a token's worker gets a job.
type Loan struct {
	Token     Token
	Process   string
	Period    time.Duration // after which the job is overdue
	Allowance int64         // how many jobs the token may hold
}
