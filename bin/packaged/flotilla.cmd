@echo off
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Flotilla.exe" "%~dp0..\app.asar\bin\packaged\main.js" %*
