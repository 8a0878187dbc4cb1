package structure

import (
	"os"
	"testing"

	"golang.org/x/tools/go/packages"
)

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
