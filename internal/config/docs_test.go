package config

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestReferencePageMatchesTheTable(t *testing.T) {
	data, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	general, site := "| --- | --- | --- |\n", "| --- | --- |\n"
	for _, s := range Settings(Default()) {
		value := "none"
		if s.Value() != "" {
			value = "`" + s.Value() + "`"
		}
		general += fmt.Sprintf("| `%s` | %s | %s |\n", s.Key, value, s.Help)
	}
	for _, s := range SiteSettings(Site{}) {
		site += fmt.Sprintf("| `%s` | %s |\n", s.Key, s.Help)
	}
	for _, rows := range []string{general, site} {
		if !strings.Contains(page, rows+"\n") {
			t.Errorf("docs/configuration.md should hold this table:\n%s", rows)
		}
	}
	for _, block := range strings.Split(page, "```json\n")[1:] {
		example, _, _ := strings.Cut(block, "```")
		read(t, example)
	}
}
