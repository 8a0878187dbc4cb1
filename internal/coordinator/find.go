package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// ErrNamesakes means that a name is not enough to tell which run is meant.
var ErrNamesakes = errors.New("give an ID from nqueens runs")

// FindRun looks a run up by its ID or its name, or returns model.ErrNoRun.
func FindRun(ctx context.Context, db *store.DB, text string) (model.Run, error) {
	text = strings.TrimSpace(text)
	if id, err := strconv.ParseInt(text, 10, 64); err == nil {
		return db.Run(ctx, model.RunKey{ID: id})
	}
	runs, err := db.Runs(ctx)
	if err != nil {
		return model.Run{}, err
	}
	runs = runsNamed(runs, text)
	switch len(runs) {
	case 0:
		return model.Run{}, fmt.Errorf("%w: %q", model.ErrNoRun, text)
	case 1:
		return runs[0], nil
	}
	return model.Run{}, fmt.Errorf("%d runs are named %q; %w", len(runs), text, ErrNamesakes)
}

// runsNamed lets letter case decide only if it has to.
func runsNamed(runs []model.Run, name string) []model.Run {
	runs = slices.DeleteFunc(runs, func(run model.Run) bool { return name == "" || !strings.EqualFold(run.Name, name) })
	if exact := slices.DeleteFunc(slices.Clone(runs), func(run model.Run) bool { return run.Name != name }); len(exact) > 0 {
		return exact
	}
	return runs
}
