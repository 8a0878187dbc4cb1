package structure

import (
	"os"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
)

// A library that is loaded at run time needs the dynamic linker, which an empty container lacks.
func TestWithoutCgoOnlyTheCUDATagCostsTheStaticBuild(t *testing.T) {
	for tag, want := range map[string]bool{"": false, "cuda": true} {
		loaded := loadModule(t, &packages.Config{
			Mode: packages.NeedName | packages.NeedImports, BuildFlags: []string{"-tags", tag},
			Env: append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH=amd64"),
		})
		if got := slices.ContainsFunc(loaded, func(p *packages.Package) bool { return p.Imports["github.com/ebitengine/purego"] != nil }); got != want {
			t.Errorf("with the tag %q, the program loads libraries: %t", tag, got)
		}
	}
}

// Type-checking the module and its dependencies from source finds a missing or
// mistyped symbol in a fraction of the time that a cross-compilation takes.
func TestCompilesForOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("reads every dependency")
	}
	for _, target := range []struct{ os, arch string }{{"darwin", "arm64"}, {"windows", "amd64"}} {
		t.Run(target.os, func(t *testing.T) {
			loadModule(t, &packages.Config{
				Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedTypes | packages.NeedSyntax,
				Env:  append(os.Environ(), "CGO_ENABLED=0", "GOOS="+target.os, "GOARCH="+target.arch),
				// The tests send Unix signals.
				Tests: target.os != "windows",
			})
		})
	}
}
