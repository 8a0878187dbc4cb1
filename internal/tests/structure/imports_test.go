package structure

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const modulePrefix = "github.com/nqueens/nqueens/"

// layers says what each layer may depend on, directly or by way of the other
// packages of internal/, which have no layer of their own.
var layers = map[string][]string{
	"board":               {},
	"migrations":          {},
	"search":              {"board"},
	"internal/queue":      {"board", "search"},
	"store":               {"board", "search", "migrations"},
	"internal/aggregator": {"board", "search", "migrations", "store"},
	"worker":              {"board", "search", "migrations", "store", "internal/queue"},
	"scheduler":           {"board", "search", "migrations", "store", "internal/queue", "internal/aggregator"},
	"cmd":                 {"board", "search", "migrations", "store", "internal/queue", "internal/aggregator", "worker", "scheduler"},
}

// owners says which packages alone may import a library.
var owners = map[string][]string{
	"github.com/hibiken/asynq":  {"internal/queue"},
	"github.com/redis/go-redis": {"internal/queue", "internal/localserver"},
	"github.com/jackc/pgx":      {"store", "internal/localserver", "internal/tests/testserver"},
	"github.com/pressly/goose":  {"store", "migrations"},
	"modernc.org/sqlite":        {"store"},
	"database/sql":              {"store", "migrations"},
}

func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

func loadModule(t *testing.T, config *packages.Config) []*packages.Package {
	t.Helper()
	config.Dir = "../../.."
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

func TestImportGraph(t *testing.T) {
	for _, pkg := range loadModule(t, &packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps}) {
		name := strings.TrimPrefix(pkg.PkgPath, modulePrefix)
		for imported := range pkg.Imports {
			checkLibrary(t, name, imported)
		}
		if layerOf(name) != "internal" {
			checkLayer(t, name, pkg)
		}
	}
}

func checkLibrary(t *testing.T, name, imported string) {
	for library, allowed := range owners {
		if within(imported, library) && !within(name, allowed...) {
			t.Errorf("%s imports %s, which is for %v alone", name, imported, allowed)
		}
	}
	if within(name, "search", "board") && within(imported, "os", "net", "log") {
		t.Errorf("%s imports %s, but does no I/O", name, imported)
	}
}

func layerOf(name string) string {
	if _, listed := layers[name]; listed {
		return name
	}
	top, _, _ := strings.Cut(name, "/")
	return top
}

func checkLayer(t *testing.T, name string, pkg *packages.Package) {
	layer := layerOf(name)
	below, known := layers[layer]
	if !known {
		t.Errorf("%s has no place in the table of layers", name)
	}
	for dependency := range packages.Postorder([]*packages.Package{pkg}) {
		path, ours := strings.CutPrefix(dependency.PkgPath, modulePrefix)
		if ours && !slices.Contains(append(below, layer, "internal"), layerOf(path)) || path == "testing" {
			t.Errorf("%s must not depend on %s", name, path)
		}
	}
}
