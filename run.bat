@echo off
rem Builds what is missing into bin\hearth.exe, tuned for this CPU, and runs it.
rem   run.bat [ARGS]   runs hearth with ARGS
rem   run.bat test     runs every test with the same tuning
rem It tests errorlevel, since older Wine does not heed conditional operators.
setlocal

where go >nul 2>nul
if errorlevel 1 (
	echo Hearth needs Go. Install it with: winget install GoLang.Go 1>&2
	goto missing
)
where g++ >nul 2>nul
if errorlevel 1 (
	echo Hearth needs a C and C++ compiler. Install it with: winget install BrechtSanders.WinLibs.POSIX.UCRT 1>&2
	goto missing
)

rem llama.cpp is scalar, and ten times slower, without these. GCC on Windows spills AVX
rem registers to a stack that it has not aligned, so the assembler must use unaligned moves.
set "CGO_ENABLED=1"
set "CGO_CFLAGS=-O3 -w -march=native -fopenmp -Wa,-muse-unaligned-vector-move"
set "CGO_CXXFLAGS=%CGO_CFLAGS%"
set "CGO_CPPFLAGS=-DGGML_USE_CPU_REPACK -DGGML_USE_OPENMP"
set "CGO_LDFLAGS=-fopenmp -static"

if not exist "%~dp0bin\hearth.exe" echo Building Hearth. The first build compiles llama.cpp and takes a few minutes. 1>&2
go build -C "%~dp0." -o bin\hearth.exe ./cmd/hearth
if errorlevel 1 goto failed

if "%~1"=="test" goto test
for %%a in (%*) do if "%%~a"=="--offline" goto run
where nvidia-smi >nul 2>nul
if not errorlevel 1 if not "%~1"=="kernels" "%~dp0bin\hearth.exe" kernels --auto
:run
"%~dp0bin\hearth.exe" %*
exit /b %errorlevel%

:test
"%~dp0bin\hearth.exe" models pull test embedder
if errorlevel 1 exit /b 1
go test -C "%~dp0." -p 1 ./...
exit /b %errorlevel%

:missing
echo Then open a new window and start run.bat again. 1>&2
:failed
rem After a double click, the window would close before it can be read.
if "%~1"=="" pause
exit /b 1
