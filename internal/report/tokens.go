package report

import (
	"context"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// TokenState says whether a token gets work.
type TokenState string

// The states of a token. Where several apply, it has the last of them.
const (
	TokenActive     TokenState = "active"
	TokenLapsed     TokenState = "lapsed" // it has let a loan run out, and has answered nothing since
	TokenSuspect    TokenState = "suspect"
	TokenDistrusted TokenState = "distrusted"
	TokenExpired    TokenState = "expired"
	TokenRevoked    TokenState = "revoked"
)

// Token is a token's name and contribution, with nothing of its secret.
type Token struct {
	Name       string     `json:"name"`
	Own        bool       `json:"own"`
	State      TokenState `json:"state"`
	Workers    int        `json:"workers"` // live ones
	Tasks      int64      `json:"tasks"`   // its accepted subtotals, in all runs
	CPUSeconds float64    `json:"cpu_seconds"`
	CreatedAt  time.Time  `json:"created_at"`
	RevokedAt  time.Time  `json:"revoked_at,omitzero"`
	ExpiresAt  time.Time  `json:"expires_at,omitzero"`
}

// Tokens reports every token, by name. The list is never nil.
func Tokens(ctx context.Context, db *store.DB) ([]Token, error) {
	stored, err := db.Tokens(ctx)
	if err != nil {
		return nil, err
	}
	company, err := db.Company(ctx)
	workers, suspect := map[string]int{}, map[string]bool{}
	for _, p := range company.Processes {
		if p.Live {
			workers[p.Token]++
		}
	}
	for _, s := range company.Suspects {
		suspect[s.Host] = suspect[s.Host] || s.OnlyIn == ""
	}
	tokens := make([]Token, len(stored))
	for i, t := range stored {
		tokens[i] = Token{t.Name, t.Own, TokenActive, workers[t.ID], t.Tasks, Round(t.CPUSeconds), t.CreatedAt, t.RevokedAt, t.ExpiresAt}
		switch {
		case t.Revoked():
			tokens[i].State = TokenRevoked
		case t.Expired:
			tokens[i].State = TokenExpired
		case t.Distrusted:
			tokens[i].State = TokenDistrusted
		case suspect[t.Name]:
			tokens[i].State = TokenSuspect
		case slices.ContainsFunc(company.Processes, func(p model.Process) bool { return p.Lapsed && p.Host == t.Name }):
			tokens[i].State = TokenLapsed
		}
	}
	return tokens, err
}
