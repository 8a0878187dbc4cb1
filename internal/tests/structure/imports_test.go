package structure

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const (
	modulePrefix = "github.com/nqueens/nqueens/"
	moduleRoot   = "../../.."
)

// owners says which packages alone may import a library.
var owners = map[string][]string{
	"github.com/hibiken/asynq":     {"internal/queue"},
	"github.com/redis/go-redis":    {"internal/queue", "internal/localserver"},
	"github.com/jackc/pgx":         {"store", "internal/localserver", "internal/tests"},
	"github.com/pressly/goose":     {"store", "migrations"},
	"github.com/ebitengine/purego": {"search/internal/parity/gpu/driver"},
	"modernc.org/sqlite":           {"store"},
	"database/sql":                 {"store", "migrations", "internal/tests"},
	"testing":                      {"internal/tests"},
}

// pure packages do no I/O, and offline ones reach neither the database nor the queue.
var (
	pure    = []string{"board", "search", "internal/aggregator", "internal/coordinator/rules"}
	offline = append([]string{"internal/model"}, pure...)
)

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func loadModule(t *testing.T, config *packages.Config) []*packages.Package {
	t.Helper()
	config.Dir = cmp.Or(config.Dir, moduleRoot)
	loaded, err := packages.Load(config, "./...")
	if err != nil || len(loaded) == 0 {
		t.Fatalf("loaded %d packages: %v", len(loaded), err)
	}
	for pkg := range packages.Postorder(loaded) {
		for _, err := range pkg.Errors {
			t.Error(err)
		}
	}
	return loaded
}

func TestImportsRunDownTheLayers(t *testing.T) {
	loaded := loadModule(t, &packages.Config{Mode: packages.NeedName | packages.NeedImports})
	if len(layers) != len(loaded) {
		t.Errorf("layers lists %d packages, and there are %d", len(layers), len(loaded))
	}
	for _, pkg := range loaded {
		name := strings.TrimPrefix(pkg.PkgPath, modulePrefix)
		place := slices.Index(layers, name)
		if place < 0 {
			t.Errorf("layers does not list %s", name)
		}
		for imported := range pkg.Imports {
			path, ours := strings.CutPrefix(imported, modulePrefix)
			if ours && slices.Index(layers, path) < place {
				t.Errorf("%s imports %s, which is above it", name, path)
			}
			checkLibrary(t, name, imported)
		}
	}
}

func checkLibrary(t *testing.T, name, imported string) {
	for library, allowed := range owners {
		if within(imported, library) && !within(name, allowed...) {
			t.Errorf("%s imports %s, which is for %v alone", name, imported, allowed)
		}
	}
	if within(name, pure...) && within(imported, "os", "net", "log") {
		t.Errorf("%s imports %s, but does no I/O", name, imported)
	}
}

func TestTheRulesAndTheWorkersLoopKnowNoServer(t *testing.T) {
	for _, pkg := range loadModule(t, &packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}) {
		name := strings.TrimPrefix(pkg.PkgPath, modulePrefix)
		for dependency := range packages.Postorder([]*packages.Package{pkg}) {
			if (name == "worker" || within(name, offline...)) && within(dependency.PkgPath, modulePrefix+"store", modulePrefix+"internal/queue") {
				t.Errorf("%s depends on %s", name, dependency.PkgPath)
			}
		}
	}
}
