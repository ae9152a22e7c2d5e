# Texts that PowerShell accepts, with an empty line after each. They are parsed, and never run.

#Requires -Version 7
using namespace System.IO

[CmdletBinding(SupportsShouldProcess, DefaultParameterSetName = 'a')]
param([Parameter(Mandatory, HelpMessage = "it's")][ValidateSet('a', 'b')][string[]]$Name = @('a'), [switch]$Force)

function Get-It { [OutputType([int])] param() dynamicparam { } begin { } process { $_ } end { } }

filter Even { if ($_ % 2 -eq 0) { $_ } }

$list = [System.Collections.Generic.Dictionary[string, int]]::new()

$a = 1e3 + 1.5e-3 + .5 + 0b101 + 10u + 10n + 1kb + 0xFFl

$a = $b ? 1 : $c ?? 2; ${a}?.Length; ${a}?[0]; $a ??= 3

$t = [ordered]@{ 'a b' = 1; 2 = { x }; c = if ($a) { 1 } else { 2 }; $k = -1 }

$text = @"
a "b" $($c.d) `$e
"@ + @'
it's $f
'@

Get-Thing |
    # a comment
    Where-Object { $_.a -and
        $_.b } |
    Sort-Object -Property @{ Expression = 'a'; Descending = $true }, b

Get-Thing `
    -Name a `
    -Force

:outer foreach ($a in 1..3) { do { continue outer } until ($true) }

for (;;) { break }; for ($i = 0, 1; $i -lt 2; $i++, $j--) { }

switch -Regex -CaseSensitive ($a) { '^a' { 1; break } { $_ -gt 1 } { 2 } default { 3 } }

try { a } catch [IO.IOException], [TimeoutException] { throw } finally { b }

trap [Exception] { continue }

class Dog : Exception { [string]$Name; [void] Bark() { Write-Host "}" } }

[Flags()] enum Colour { Red = 1; Green = 2 }

data Messages { ConvertFrom-StringData 'a = b' }

$a.b.'c d'.$e.($f)::g.h(1, 2)[0, -1][1..2]

$a = -split 'a b'; -join $a; -not $a; !$a; -bnot 1; ,1; $a -shl 1; $a -is [int]; $a -as [type[]]

[int]$a, [string]$b = 1, 2

$a = $b = Get-Thing -Name:$c -Switch:$false

git log --format='%h' -n5 HEAD~1..HEAD -- a.txt 2>&1 3>$null *>> out.log

git stash show stash@`{0`}; git diff '@{u}'; npm i @scope/name; cmd /c echo a,b

& "C:\Program Files\a.exe" --% /a "b;c" %D%

Start-Job { a } & 

"a $($b | ForEach-Object { "c $($_)" }) ${d e} ${f}: $global:g $h.i"

$x = (Get-Date).
    AddDays(1).
    ToString('d')

[Array]::Empty[string]()

$a = @(
    1
    2, 3
)

Write-Output a`nb 'c'd "e"f g"h" $i$j (k)(l) -- -m

$a++; --$a; $a *= 2; $a = 1 +
    2

exit $(if ($a) { 1 } else { 0 })

foreach ($a in Get-Thing -Name b) { $a }

Get-Thing a , b
