package structure

import (
	"bytes"
	"flag"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"github.com/nqueens/nqueens/internal/tests/must"
)

// baseline has a file for each promised package of the last release, with its API as export data.
const baseline = "testdata/released"

var release = flag.String("release", "", "write the API baseline from the release checked out in this `folder`")

// promised are the packages for other Go programs.
var promised = []string{"board", "search"}

func publicAPI(t *testing.T, dir string) map[string]*types.Package {
	public := map[string]*types.Package{}
	for _, pkg := range loadModule(t, &packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}) {
		if name := strings.TrimPrefix(pkg.PkgPath, modulePrefix); slices.Contains(promised, name) {
			public[name] = pkg.Types
		}
	}
	return public
}

func writeBaseline(t *testing.T, dir string) {
	for name, pkg := range publicAPI(t, dir) {
		var data bytes.Buffer
		// With no file set it leaves out the positions, which would name the writer's folders.
		must.Do(gcexportdata.Write(&data, nil, pkg))
		must.Do(os.WriteFile(filepath.Join(baseline, name), data.Bytes(), 0o644))
	}
}

func TestProgramsWrittenForTheReleasedAPIStillCompile(t *testing.T) {
	if *release != "" {
		writeBaseline(t, *release)
	}
	current := publicAPI(t, moduleRoot)
	for _, file := range must.Get(os.ReadDir(baseline)) {
		name := file.Name()
		data := bytes.NewReader(must.Get(os.ReadFile(filepath.Join(baseline, name))))
		released := must.Get(gcexportdata.Read(data, token.NewFileSet(), map[string]*types.Package{}, modulePrefix+name))
		if current[name] == nil {
			t.Fatalf("package %s is gone", name)
		}
		for _, change := range apidiff.Changes(released, current[name]).Changes {
			// Its meaning is "the newest", so its value must move.
			if name == "search" && strings.HasPrefix(change.Message, "PlanVersion: value changed") {
				continue
			}
			if !change.Compatible {
				t.Errorf("%s: %s", name, change.Message)
			}
		}
	}
}
