// What every script can use. Names follow TapData's, so that its scripts run as they are.
// `$host(name, ...values)` calls into tablewatch; a value that is an object or an array gets there as JSON.

const $hidden = (target, methods) => {
  Object.keys(methods).forEach(name => Object.defineProperty(target, name, { value: methods[name], writable: true }));
  return target;
};

// The prototype of records.
var $map = $hidden({}, {
  get(name) { return this[name]; },
  put(name, value) { this[name] = value; },
  putAll(other) { Object.assign(this, other); },
  remove(name) { delete this[name]; },
  keySet() { return Object.keys(this); },
  containsKey(name) { return this[name] !== undefined; },
});

function HashMap(entries) { return Object.assign(Object.create($map), entries); }
var LinkedHashMap = HashMap;

function ArrayList() {
  return $hidden([], { add: Array.prototype.push, get(i) { return this[i]; }, size() { return this.length; } });
}

var context = { global: HashMap() };

var log = {};
['trace', 'debug', 'info', 'warn', 'error'].forEach(level => {
  log[level] = function (message, ...values) {
    const text = value => (typeof value === 'object' ? JSON.stringify(value) : String(value));
    const filled = text(message).replace(/\{\}/g, mark => (values.length > 0 ? text(values.shift()) : mark));
    $host('log', level, [filled].concat(values.map(text)).join(' '));
  };
});

var DateUtil = {
  parse(text, hourOffset) {
    const date = new Date(String(text).replace(/^(\d{4})\/(\d\d)\/(\d\d)/, '$1-$2-$3').replace(/^(\S{10}) /, '$1T'));
    if (isNaN(date)) throw new RangeError('DateUtil.parse takes dates such as 2024-03-31 02:30:00');
    return DateUtil.addHours(date, -(hourOffset || 0));
  },
  format: (date, pattern) => (date == null ? null : $host('format', Number(date), pattern || 'yyyy-MM-dd HH:mm:ss')),
  timeStamp2Date: (millis, pattern) => DateUtil.format(millis, pattern),
};
Object.entries({ Year: 4, Month: 7, Day: 10, Hour: 13, Minute: 16, Second: 19 }).forEach(([unit, digits]) => {
  DateUtil['add' + unit + 's'] = (date, count) => date && new Date($host('add', Number(date), count, unit + 's'));
  DateUtil['same' + unit] = (a, b) => a.toISOString().slice(0, digits) === b.toISOString().slice(0, digits);
});

var JSONUtil = {
  json2Map: text => HashMap(JSON.parse(text)),
  json2List: text => Object.assign(ArrayList(), JSON.parse(text)),
  obj2Json: value => JSON.stringify(value),
  obj2JsonPretty: value => JSON.stringify(value, null, 2),
};

var MD5Util = { crypt: (text, upper) => (upper ? MD5(text) : MD5(text, false)) };
function MD5(text, upper) { return $host('md5', text, upper !== false); }
function uuid() { return $host('uuid'); }
var idGen = { uuid };
var UUIDGenerator = idGen;

var util = {
  strToBase64: text => $host('toBase64', text),
  base64ToStr: text => $host('fromBase64', text),
};

// Enhanced scripts only.

const $database = name => ({
  executeQuery: query => $host.apply(null, ['query', name, query.sql].concat(query.params || [])),
});
var source = $database('');
var ScriptExecutorsManager = { getScriptExecutor: $database };

const $request = (method, url, body, headers) => {
  const answer = $host.apply(null, ['http', method, url, body].concat(Object.entries(headers || {}).flat()));
  return { code: answer.code, data: answer.isJson && answer.text ? JSON.parse(answer.text) : answer.text };
};
var rest = {
  get: (url, headers) => $request('GET', url, null, headers),
  delete: (url, headers) => $request('DELETE', url, null, headers),
  post: (url, body, headers) => $request('POST', url, body, headers),
  patch: (url, body, headers) => $request('PATCH', url, body, headers),
};

// Model declarations are only listed here; tablewatch applies them.

var schemaApplyResultList = [];
var tapTable = schemaApplyResultList;
var TapModelDeclare = {
  addIndex(list, name, ...more) {
    const fields = more.pop();
    if (!Array.isArray(fields) || fields.length === 0) throw new TypeError('addIndex needs a list of fields');
    fields.forEach((field, i) => list.push({
      call: 'addIndex', name, field: field.fieldName, position: i + 1,
      descending: /^desc/i.test(field.order), unique: more[0] === true,
    }));
  },
  removeIndex: (list, name) => list.push({ call: 'removeIndex', name }),
};
['addField', 'removeField', 'updateField', 'upsertField', 'setPk', 'unsetPk'].forEach(call => {
  TapModelDeclare[call] = (list, field, type, dataType) => list.push({ call, field, type, dataType });
});
TapModelDeclare.unSetPk = TapModelDeclare.unsetPk;

// What tablewatch calls. Each returns a list of flat objects.

function $declarations() { return schemaApplyResultList; }

function $process(record, before, tableName, eventTime, dryRun) {
  context.op = before ? 'u' : 'i';
  context.before = before;
  context.tableName = tableName;
  context.eventTime = eventTime;
  context.dryRun = dryRun;
  const result = process(record);
  if (result === undefined && !/\breturn\b/.test(process)) throw new TypeError('process has no return; end it with: return record');
  return result == null || context.op === 'd' ? [] : Array.isArray(result) ? result : [result];
}
