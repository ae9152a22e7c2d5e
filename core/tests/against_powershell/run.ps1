# Runs each job's script in a session of its own, in the job's directory. The jobs come as JSON on the standard input.
foreach ($job in $input | Out-String | ConvertFrom-Json) {
    $env:STUB_LOG = $job.log
    $env:W = $null
    [Environment]::CurrentDirectory = $job.directory
    $session = [powershell]::Create()
    $session.Runspace.SessionStateProxy.Path.SetLocation($job.directory) | Out-Null
    try { $session.AddScript($job.script).Invoke() | Out-Null } catch {}
    $session.Dispose()
}
