import { Handle, type NodeProps, Position, ReactFlow } from '@xyflow/react';
import '@xyflow/react/dist/style.css';
import { memo } from 'react';
import { createRoot } from 'react-dom/client';

// What React Flow gives with no care taken: a ready-made model, a handle for each column.

const TABLES = 2000;
const PER_ROW = 50;
const COLUMNS = Array.from({ length: 15 }, (_, index) => `column_${index}`);

const Table = memo(({ id }: NodeProps) => (
  <div style={{ width: 200, border: '1px solid', background: 'white', font: '12px sans-serif' }}>
    <b className="card-header">table_{id}</b>
    {COLUMNS.map((column, index) => (
      <div key={column} style={{ position: 'relative', height: 20 }}>
        {column}
        <Handle
          id={column}
          type={index === 0 ? 'source' : 'target'}
          position={index === 0 ? Position.Right : Position.Left}
        />
      </div>
    ))}
  </div>
));

const nodes = Array.from({ length: TABLES }, (_, index) => ({
  id: String(index),
  type: 'table',
  position: { x: 100 + (index % PER_ROW) * 280, y: 100 + Math.floor(index / PER_ROW) * 400 },
  data: {},
}));
const edges = nodes.slice(1).map(({ id }, index) => ({
  id,
  source: String(index),
  sourceHandle: COLUMNS[0],
  target: id,
  targetHandle: COLUMNS[1],
}));

createRoot(document.getElementById('root') ?? document.body).render(
  <ReactFlow defaultNodes={nodes} defaultEdges={edges} nodeTypes={{ table: Table }} />,
);
