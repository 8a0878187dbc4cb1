package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestEveryWayOfBuilding(t *testing.T) {
	ours := func(version string) debug.Module { return debug.Module{Path: modulePath, Version: version} }
	checkout := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{
			{Key: "vcs.revision", Value: "3f2a9c41d07b5e6f3f2a9c41d07b5e6f3f2a9c41"},
			{Key: "vcs.modified", Value: modified},
		}
	}
	for _, test := range []struct {
		name, want string
		build      debug.BuildInfo
	}{
		{"go run", "devel", debug.BuildInfo{Main: ours("(devel)")}},
		{"go install of a tag", "v1.2.0", debug.BuildInfo{Main: ours("v1.2.0")}},
		{"go install of a prerelease", "v1.2.0-rc.1", debug.BuildInfo{Main: ours("v1.2.0-rc.1")}},
		{"go install of a commit", "devel+3f2a9c41d07b", debug.BuildInfo{Main: ours("v0.0.0-20260102030405-3f2a9c41d07b")}},
		{"tagged checkout", "v1.2.0+3f2a9c41d07b", debug.BuildInfo{Main: ours("v1.2.0"), Settings: checkout("false")}},
		{"edited checkout", "devel+3f2a9c41d07b-modified", debug.BuildInfo{
			Main: ours("v1.2.1-0.20260102030405-3f2a9c41d07b+dirty"), Settings: checkout("true"),
		}},
		{"library", "v1.2.0", debug.BuildInfo{
			Main: debug.Module{Path: "example.com/other", Version: "v9.0.0"}, Settings: checkout("true"),
			Deps: []*debug.Module{new(ours("v1.2.0"))},
		}},
	} {
		if got := fromBuild(&test.build).String(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
