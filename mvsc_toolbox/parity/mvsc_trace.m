function mvsc_trace(varargin)
%MVSC_TRACE  Record variables, so that a Python port can be compared with them pass by pass.
%   mvsc_trace('-start', FOLDER) begins a record. Call it once, at the top of the script.
%   It replaces the record that FOLDER held, and leaves all other files alone.
%
%   mvsc_trace('Z', Z, 'E', E, ...) adds variables to the record, under the names given.
%   Each call writes one file at once, so a script that fails keeps its record so far.
%
%   mvsc_trace('-off') makes all calls do nothing, until the next '-start'.
%
%   In Python:
%       with mvsc_toolbox.Trace(FOLDER) as trace:
%           ...
%           trace(Z=Z, E=E)
%
%   This file is part of mvsc_toolbox (MIT licence). It is written for MATLAB and GNU Octave.
persistent folder count is_off
mlock;    % so that "clear all" in the script does not end the record

if nargin == 2 && isequal(varargin{1}, '-start')
    folder = emptied_folder(char(varargin{2}));
    count = 0;
    is_off = false;
    return
end
if nargin == 1 && isequal(varargin{1}, '-off'), is_off = true; end
if is_off, return; end
if isempty(folder)
    error('mvsc_trace:notStarted', ...
        'No record is open. Put mvsc_trace(''-start'', ''record'') at the top of the script.');
end
if nargin == 0 || mod(nargin, 2) == 1
    error('mvsc_trace:pairs', 'Pass names and values, as in mvsc_trace(''Z'', Z, ''E'', E).');
end

values = struct();
for i = 1:2:nargin
    name = varargin{i};
    if isa(name, 'string'), name = char(name); end
    if ~ischar(name) || isempty(regexp(name, '^[A-Za-z]\w{0,62}$', 'once')) || isfield(values, name)
        error('mvsc_trace:name', 'Argument %d must be a name such as ''Z'', used once.', i);
    end
    values.(name) = varargin{i + 1};
    if issparse(values.(name)), values.(name) = double(values.(name)); end    % Octave's logicals
end

callers = dbstack(1);
place = 'the prompt';
if ~isempty(callers)
    [~, name, extension] = fileparts(callers(1).file);
    place = sprintf('%s%s line %d', name, extension, callers(1).line);
end

count = count + 1;
save(fullfile(folder, sprintf('mvsc_trace_%d.mat', count)), '-v6', '-struct', 'values');
index = fopen(fullfile(folder, 'mvsc_trace.txt'), 'a', 'native', 'UTF-8');
fprintf(index, '%s\t%s\n', strjoin(fieldnames(values)', ' '), place);
fclose(index);
end

function folder = emptied_folder(folder)
% Delete the old record, and return the full path, as the script may change its folder later.
if ~isfolder(folder), mkdir(folder); end
previous = cd(folder);
folder = pwd;
files = dir();
for i = 1:numel(files)
    if ~isempty(regexp(files(i).name, '^mvsc_trace(_\d+\.mat|\.txt)$', 'once'))
        delete(files(i).name);
    end
end
cd(previous);
end
