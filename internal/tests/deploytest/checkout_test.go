package deploytest

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// checkout is a folder with only the named files of this one.
func checkout(t *testing.T, names ...string) string {
	dir := t.TempDir()
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(read(t, name)), 0o644))
	}
	return dir
}

func TestComposeEnvWritesPrivateRandomPasswordsOnce(t *testing.T) {
	seen, password := map[string]bool{}, regexp.MustCompile(`(?m)(_PASSWORD=)(\w{32,})$`)
	for range 2 {
		dir := checkout(t, "scripts/compose-env", ".env.example")
		script, env := filepath.Join(dir, "scripts", "compose-env"), filepath.Join(dir, ".env")
		said := output(t, nil, "sh", script)
		written, err := os.ReadFile(env)
		must(t, err)
		for _, match := range password.FindAllStringSubmatch(string(written), -1) {
			if seen[match[2]] = true; strings.Contains(said, match[2]) {
				t.Error("a password was printed")
			}
		}
		if rest := password.ReplaceAllString(string(written), "$1"); rest != read(t, ".env.example") {
			t.Errorf("but for its passwords, .env is %s", rest)
		}
		if info, err := os.Stat(env); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf(".env is %v: %v", info, err)
		}
		refusal := command(t, nil, "sh", script).Run()
		if after, _ := os.ReadFile(env); refusal == nil || string(after) != string(written) {
			t.Errorf("a second run gave %v, or changed .env", refusal)
		}
	}
	if len(seen) != 4 {
		t.Errorf("two files have %d different passwords", len(seen))
	}
}

// A build is marked as modified by a file that Docker copies and Git does not ignore, or by a tracked one that Docker leaves out.
func TestGitAndDockerIgnoreTheSameFiles(t *testing.T) {
	var fromGit, fromDocker []string
	for line := range strings.Lines(read(t, ".gitignore")) {
		if pattern := strings.TrimSpace(line); strings.HasPrefix(pattern, "/") {
			fromGit = append(fromGit, strings.Trim(pattern, "/"))
		} else if pattern != "" && pattern[0] != '#' {
			fromGit = append(fromGit, "**/"+pattern)
		}
	}
	for line := range strings.Lines(read(t, ".dockerignore")) {
		if pattern := strings.TrimSpace(line); pattern != "" && pattern[0] != '#' {
			fromDocker = append(fromDocker, pattern)
		}
	}
	if git, docker := strings.Join(fromGit, " "), strings.Join(fromDocker, " "); git != docker {
		t.Errorf("Git ignores %s\nDocker ignores %s", git, docker)
	}
	dir := checkout(t, ".gitignore")
	output(t, nil, "git", "init", "--quiet", dir)
	for _, name := range []string{"nqueens.dump", "q30.jsonl", "q30-audit.txt", "exports/3.jsonl", "queens.db.shards/n24.db"} {
		output(t, nil, "git", "-C", dir, "check-ignore", name)
	}
	if _, err := os.Stat("../../../.git"); err == nil {
		if tracked := output(t, nil, "git", "-c", "safe.directory=*", "-C", "../../..", "ls-files", "--cached", "--ignored", "--exclude-from=.gitignore"); tracked != "" {
			t.Errorf("these are tracked, yet ignored: %s", tracked)
		}
	}
}
