package coordinator

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/token"
	"github.com/nqueens/nqueens/store"
)

// FindToken looks a token up by its name, in any letter case.
func FindToken(ctx context.Context, db *store.DB, name string) (model.Token, bool, error) {
	tokens, err := db.Tokens(ctx)
	if i := slices.IndexFunc(tokens, func(t model.Token) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return tokens[i], true, nil
	}
	return model.Token{}, false, err
}

// CreateToken makes a token for a new name or, as the same host, for one that was revoked.
func CreateToken(ctx context.Context, db *store.DB, name string) (token.Secret, error) {
	t, found, err := FindToken(ctx, db, name)
	if err != nil {
		return token.Secret{}, err
	}
	if !found {
		// The token could otherwise confirm that host's answers, or ruin its record.
		if known, err := db.KnowsHost(ctx, name); err != nil {
			return token.Secret{}, err
		} else if known {
			return token.Secret{}, fmt.Errorf("%q is the name of a host that has worked here; give the token another", name)
		}
		t = model.Token{Name: name, ID: token.NewID(), TicketKey: rand.Text()}
	}
	secret := token.New(t.ID)
	t.Hash = secret.Hash()
	saved, err := db.SaveToken(ctx, t)
	if err == nil && !saved {
		err = fmt.Errorf("there is a token named %q already; to replace it, revoke it first", t.Name)
	}
	return secret, err
}
